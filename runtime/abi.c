#include "runtime/abi.h"

#include "runtime/rxpa/open.h"

const lw_abi *lw_abi_of(const lw_source *source, const lw_elf *file)
{
    (void)source, (void)file;
    return &lw_rxpa_abi;
}

lw_status lw_source_locate(lw_source *source, char room[static PATH_MAX], lw_failure *failure)
{
    (void)source, (void)room, (void)failure;
    return LW_OK;
}
