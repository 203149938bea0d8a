#include "runtime/loading/abi.h"

#include "runtime/native/open.h"
#include "runtime/rxpa/open.h"

#include <string.h>
#include <sys/stat.h>

const lw_abi *lw_abi_of(const lw_source *source, const lw_elf *file)
{
    if (source->linked || source->needs_manifest)
        return &lw_rxpa_abi;
    if (source->declarations)
        return &lw_declared_abi;
    bool is_hashlink =
        !lw_elf_symbol(file, SHT_DYNSYM, "_initfuncs") && lw_has_hashlink_natives(file);
    return is_hashlink ? &lw_hashlink_abi : &lw_rxpa_abi;
}

lw_status lw_source_locate(lw_source *source, char room[static PATH_MAX], lw_failure *failure)
{
    struct stat file;
    if (!source->declarations || strchr(source->path, '/') || stat(source->path, &file) == 0)
        return LW_OK;
    lw_status status = lw_soname_locate(source->path, room, failure);
    if (status == LW_OK)
        source->path = room;
    return status;
}
