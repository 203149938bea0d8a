/* lw_call -> the adapter chosen at load -> the procedure, and back. */
#include "runtime/call.h"

#include "runtime/outcome.h"
#include "runtime/signature.h"
#include "runtime/vm.h"

#include <laneway/foreign.h>

/* Whether no other thread is in one of the VM's calls. Relaxed, so as to hide no race. */
static bool claim(lw_vm *vm, lw_frame *frame)
{
    const lw_caller *user = NULL;
    if (!atomic_compare_exchange_strong_explicit(&vm->user, &user, frame->caller,
                                                 memory_order_relaxed, memory_order_relaxed))
        return user == frame->caller;
    lw_frame_call(frame)->claimed = vm;
    lw_frame_soil(frame, &lw_call_tenant);
    return true;
}

/* Ends a call whose procedure did not run. */
static LW_COLD lw_status abandon(lw_frame *frame, lw_status status)
{
    const lw_proc *proc = lw_frame_proc(frame);
    lw_failure *failure = &proc->vm->failure;
    const char *name = proc->entry->info.name;
    if (status == LW_SESSION_REFUSED)
        status = lw_fail_signal(failure, name, LW_SIGNAL_FAILURE, "its session refused entry");
    else if (status != LW_MISUSE) /* the VM's failure is the other thread's to write */
        lw_fail_plainly(failure, status, name);
    lw_frame_pop(frame);
    return status;
}

/* For a caller that does not know the adapter when it is compiled, or whose call may be watched. */
static const lw_adapter ANY_ADAPTER = (LW_ON_NAMED_LANE | LW_IN_SESSION) + 1;

/* Pushes the frame, and runs the procedure inside its gate. */
LW_INLINE lw_status run(lw_adapter adapter, lw_frame *frame, lw_proc *proc, size_t argc,
                        void **argv, void *result, void *signal)
{
    lw_frame_push(frame, &proc->gate);
    if (LW_DETECT_MISUSE && !claim(proc->vm, frame))
        return LW_MISUSE;
    lw_status status =
        adapter == ANY_ADAPTER ? lw_gate_take_any(frame) : lw_gate_take(frame, adapter);
    if (LW_UNLIKELY(status != LW_OK))
        return status;

    LW_CLEANUP(lw_unwind_frame) lw_frame *interrupted = frame;
    proc->function((rxinteger)argc, argv, result, signal);
    interrupted = NULL;

    if (adapter == ANY_ADAPTER)
        lw_gate_give_back_any(frame);
    else
        lw_gate_give_back(frame, adapter);
    return LW_OK;
}

LW_INLINE lw_status call_through(lw_adapter adapter, lw_frame *frame, lw_proc *proc, size_t argc,
                                 lw_value **argv, lw_value *result)
{
    lw_call_state *call = lw_frame_call(frame);
    call->destination = result;
    lw_status status = run(adapter, frame, proc, argc, (void **)argv, &call->result, &call->signal);
    if (LW_UNLIKELY(status != LW_OK))
        return abandon(frame, status);

    result = call->destination;
    if (LW_UNLIKELY(frame->untidy || call->signal.integer ||
                    (call->signal.holds | call->result.holds)))
        return lw_conclude(frame);
    if (LW_LIKELY(result)) {
        if (LW_UNLIKELY(result->holds))
            return lw_conclude(frame);
        result->integer = call->result.integer;
        result->real = call->result.real;
    }
    call->result.integer = 0;
    call->result.real = 0;
    lw_frame_pop(frame);
    return LW_OK;
}

static LW_COLD lw_status refuse_count(const lw_proc *proc, size_t argc)
{
    const lw_proc_info *info = &proc->entry->info;
    const lw_signature *signature = info->signature;
    bool too_few = argc < signature->minimum;
    size_t bound = too_few ? signature->minimum : signature->maximum;
    const char *qualifier = too_few ? "at least " : "at most ";
    return lw_fail(&proc->vm->failure, LW_ARGUMENT_COUNT,
                   "%s takes %s%zu argument%s (%s), not %zu%s", info->name,
                   signature->minimum == signature->maximum ? "" : qualifier, bound,
                   bound == 1 ? "" : "s", info->arguments, argc,
                   signature->has_receiver ? ", counting the receiver" : "");
}

/* Makes a longer argv in the frame's scratch, with a stand-in for each omitted argument. */
static lw_status fill_in(lw_frame *frame, const lw_signature *signature, size_t *argc,
                         lw_value ***argv)
{
    size_t declared = signature->maximum == SIZE_MAX ? signature->count - 1 : signature->count;
    size_t given = *argc;
    size_t count = given > declared ? given : declared;
    lw_call_state *call = lw_frame_call(frame);
    lw_value **filled = NULL;
    for (size_t i = 0; i < declared; i++) {
        if (!signature->parameters[i].optional || (i < given && (*argv)[i]))
            continue;
        if (!filled) {
            lw_frame_soil(frame, &lw_call_tenant);
            filled = lw_frame_scratch(frame, count * sizeof *filled);
            call->stand_ins = lw_frame_scratch(frame, (declared - i) * sizeof(lw_value));
            if (!filled || !call->stand_ins)
                return LW_NO_MEMORY;
            for (size_t j = 0; j < given; j++)
                filled[j] = (*argv)[j];
            *argv = filled;
            *argc = count;
        }
        filled[i] = &call->stand_ins[call->stand_in_count++];
        *filled[i] = (lw_value){0};
        lw_status status = lw_signature_default(signature, i, filled[i]);
        if (status != LW_OK)
            return status;
    }
    return LW_OK;
}

/* Checks all that can be wrong with a call, and makes room for its frame. */
LW_INLINE lw_status prepare(const lw_proc *proc, size_t argc, bool has_argv, bool foreign)
{
    const lw_proc_info *info = &proc->entry->info;
    if (LW_UNLIKELY(!info->signature))
        return lw_fail(&proc->vm->failure, LW_BAD_SIGNATURE, "%s", info->problem);
    if (LW_UNLIKELY(argc < info->signature->minimum || argc > info->signature->maximum))
        return refuse_count(proc, argc);
    lw_status status = LW_INVALID;
    if (LW_UNLIKELY(foreign != proc->entry->takes_foreign_values))
        status = LW_WRONG_VALUES;
    else if (LW_LIKELY(argc <= (has_argv ? LW_MAX_CHILDREN : 0)))
        status = lw_thread_make_room();
    return LW_LIKELY(status == LW_OK) ? LW_OK
                                      : lw_fail_plainly(&proc->vm->failure, status, info->name);
}

/* For a call that has no frame yet, is watched, or whose arguments need checking or filling in. */
static LW_NOINLINE lw_status call_carefully(lw_proc *proc, size_t argc, lw_value **argv,
                                            lw_value *result)
{
    lw_status status = prepare(proc, argc, argv != NULL, false);
    if (status != LW_OK)
        return status;
    lw_frame *frame = lw_top->inner;
    if (argc != proc->arity)
        status = fill_in(frame, proc->entry->info.signature, &argc, &argv);
    if (status != LW_OK) {
        lw_frame_push(frame, &proc->gate);
        return abandon(frame, status);
    }
    return call_through(ANY_ADAPTER, frame, proc, argc, argv, result);
}

/* Has a way of its own so that lw_call need test only one thing about `argv`. */
static LW_NOINLINE lw_status call_without_argv(lw_proc *proc, lw_value *result)
{
    static lw_value *const none[1];
    return lw_call(proc, 0, (lw_value **)none, result);
}

void lw_proc_bind(lw_proc *proc, const lw_entry *entry, lw_vm *vm, lw_session *session)
{
    *proc = (lw_proc){
        .gate = {entry->adapter, entry->lane, session, &lw_call_tenant, proc,
                 .name = entry->info.name},
        .arity = entry->arity,
        .function = entry->function,
        .entry = entry,
        .vm = vm,
    };
}

/* The adapters are told apart by comparison: a jump through a pointer that has had more than one
 * target costs as much as everything else here. */
LW_HOT lw_status lw_call(lw_proc *proc, size_t argc, lw_value **argv, lw_value *result)
{
    if (LW_UNLIKELY(!proc))
        return LW_INVALID;
    lw_frame *frame = lw_top->inner;
    if (LW_LIKELY(frame && argc == proc->arity && argv)) {
        lw_adapter adapter = proc->gate.adapter;
        if (LW_USUALLY(adapter == LW_AT_ONCE) && LW_LIKELY(!lw_is_watched(LW_AT_ONCE)))
            return call_through(LW_AT_ONCE, frame, proc, argc, argv, result);
        if (LW_USUALLY(adapter == LW_ON_LANE) && LW_LIKELY(!lw_is_watched(LW_ON_LANE)))
            return call_through(LW_ON_LANE, frame, proc, argc, argv, result);
        if (LW_LIKELY(adapter == LW_IN_SESSION) && LW_LIKELY(!lw_is_watched(LW_IN_SESSION)))
            return call_through(LW_IN_SESSION, frame, proc, argc, argv, result);
        if (LW_LIKELY(adapter == LW_ON_NAMED_LANE) && LW_LIKELY(!lw_is_watched(LW_ON_NAMED_LANE)))
            return call_through(LW_ON_NAMED_LANE, frame, proc, argc, argv, result);
    }
    return argv || argc ? call_carefully(proc, argc, argv, result)
                        : call_without_argv(proc, result);
}

LW_HOT lw_status lw_call_foreign(lw_proc *proc, size_t argc, void **argv, void *result,
                                 void *signal)
{
    lw_status status = proc ? prepare(proc, argc, argv != NULL, true) : LW_INVALID;
    if (LW_UNLIKELY(status != LW_OK))
        return status;
    lw_frame *frame = lw_top->inner;
    lw_frame_call(frame)->destination = NULL;
    status = run(ANY_ADAPTER, frame, proc, argc, argv, result, signal);
    if (LW_UNLIKELY(status != LW_OK))
        return abandon(frame, status);
    if (LW_UNLIKELY(lw_frame_call(frame)->fault != LW_OK))
        return lw_conclude(frame);
    lw_frame_pop(frame);
    return LW_OK;
}

void *lw_scratch(size_t size)
{
    return lw_top->depth > 0 && size <= PTRDIFF_MAX ? lw_frame_scratch(lw_top, size) : NULL;
}

const lw_proc_info *lw_describe(const lw_proc *proc)
{
    return proc ? &proc->entry->info : NULL;
}
