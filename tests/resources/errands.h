/* Errands: uses of a VM that between them reach every allocation in the library.
 *
 * Each gives LW_NO_MEMORY, or else LW_OK once it has checked that every result is right. Whatever
 * it gave, it can be run again in the same VM. */
#ifndef TESTS_RESOURCES_ERRANDS_H
#define TESTS_RESOURCES_ERRANDS_H

#include <laneway/laneway.h>

#define ERRANDS(X)                                                                                 \
    X(building_values)                                                                             \
    X(a_first_load)                                                                                \
    X(a_transaction)                                                                               \
    X(named_lanes_and_private_copies)                                                              \
    X(a_c_library)                                                                                 \
    X(a_rollback)                                                                                  \
    X(filling_in_defaults)                                                                         \
    X(a_plugins_helpers)                                                                           \
    X(deep_nesting)                                                                                \
    X(gates_and_suspension)                                                                        \
    X(calling_methods)                                                                             \
    X(seeking_providers)                                                                           \
    X(using_classes)                                                                               \
    X(saying)                                                                                      \
    X(keeping_statistics)                                                                          \
    X(wording_errors)                                                                              \
    X(payload_hooks)                                                                               \
    X(chores_and_released_values)

typedef lw_status errand(lw_vm *vm);

#define DECLARE_ERRAND(name) errand name;
ERRANDS(DECLARE_ERRAND)

/* Writes the plugins that the errands load. It takes no memory from the library. */
void prepare_errands(void);

lw_status create_errand_vm(lw_vm **vm);

/* Sessions that the plugins have made, with malloc. */
size_t count_sessions_made(void);

/* Once the VM has gone: every session has been destroyed, payload finalised and chore run. */
void assert_errands_left_nothing(void);

#endif
