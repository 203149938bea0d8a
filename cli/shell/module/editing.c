/* The module that libedit_load opens. */
#include "cli/shell/libedit.h"

__attribute__((visibility("default"))) const libedit_table laneway_libedit = {
    .el_init = el_init,
    .el_set = el_set,
    .el_gets = el_gets,
    .el_source = el_source,
    .el_resize = el_resize,
    .el_line = el_line,
    .el_insertstr = el_insertstr,
    .el_deletestr = el_deletestr,
    .history_init = history_init,
    .history_end = history_end,
    .history = history,
};
