/* cRexx's plugins include the header by this name. */
#include "rxpa/crexxpa.h"
