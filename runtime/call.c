/* lw_call -> the adapter chosen at load -> the procedure, and back. */
#include "runtime/call.h"

#include "runtime/outcome.h"
#include "runtime/signature.h"
#include "runtime/vm.h"

#include <stdlib.h>
#include <string.h>

static void tidy(lw_frame *frame)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_value_blank(&call->result);
    lw_value_blank(&call->signal);
    while (call->stand_in_count > 0)
        lw_value_release(&call->stand_ins[--call->stand_in_count]);
    if (call->has_chores) {
        lw_payloads_finalize();
        lw_children_free_spares();
    }
    if (call->claimed)
        atomic_store_explicit(&call->claimed->user, NULL, memory_order_relaxed);
    call->claimed = NULL;
    call->fault = LW_OK;
    call->fault_worded = call->intercepting = call->has_chores = false;
    call->suspects = NULL;
}

static void evict(lw_frame *frame)
{
    lw_value_release(&lw_frame_call(frame)->result);
    lw_value_release(&lw_frame_call(frame)->signal);
}

const lw_tenant lw_call_tenant = {tidy, evict};

void lw_call_fault(lw_status status)
{
    if (LW_LIKELY(status == LW_OK) || lw_top->depth == 0)
        return;
    lw_frame_soil(lw_top, &lw_call_tenant);
    lw_frame_call(lw_top)->fault = status;
}

void lw_call_suspect(lw_value *value)
{
    if (lw_top->depth == 0)
        return;
    lw_call_state *call = lw_frame_call(lw_top);
    lw_suspect *suspect = lw_frame_scratch(lw_top, sizeof *suspect);
    if (!suspect) {
        lw_call_fault(LW_NO_MEMORY);
        return;
    }
    lw_frame_soil(lw_top, &lw_call_tenant);
    value->holds |= LW_HOLDS_BAD_TEXT;
    *suspect = (lw_suspect){value, call->suspects};
    call->suspects = suspect;
}

void lw_calls_forget(const lw_value *value)
{
    for (lw_frame *frame = lw_top; frame->depth > 0; frame = frame->outer) {
        lw_call_state *call = lw_frame_call(frame);
        if (call->destination == value)
            call->destination = NULL;
        /* Only a root is freed during a call. A removed child is just made blank. */
        for (lw_suspect *suspect = call->suspects; suspect && value->is_root;
             suspect = suspect->next)
            if (suspect->value == value)
                suspect->value = NULL;
    }
}

void lw_calls_tidy_at_outermost(void)
{
    lw_frame *frame = lw_top;
    if (frame->depth == 0)
        return;
    while (frame->depth > 1)
        frame = frame->outer;
    lw_frame_soil(frame, &lw_call_tenant);
    lw_frame_call(frame)->has_chores = true;
}

/* Whether no other thread is in one of the VM's calls. Relaxed, so as to hide no race. */
static bool claim(lw_vm *vm, lw_frame *frame)
{
    const lw_seat *user = NULL;
    if (!atomic_compare_exchange_strong_explicit(&vm->user, &user, frame->seat,
                                                 memory_order_relaxed, memory_order_relaxed))
        return user == frame->seat;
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
    if (status == LW_NO_SESSION)
        status = lw_fail_signal(failure, name, LW_SIGNAL_FAILURE, "its session refused entry");
    else if (status != LW_MISUSE) /* the VM's failure is the other thread's to write */
        lw_fail_plainly(failure, status, name);
    lw_frame_pop(frame);
    return status;
}

/* Ends a call that left more than numbers behind it. */
static LW_NOINLINE lw_status conclude(lw_frame *frame)
{
    const lw_proc *proc = lw_frame_proc(frame);
    lw_call_state *call = lw_frame_call(frame);
    frame->gate = NULL;
    lw_frame_soil(frame, &lw_call_tenant);
    lw_status status = lw_outcome(proc, call);
    lw_frame_pop(frame);
    return status;
}

LW_INLINE lw_status call_through(lw_adapter adapter, lw_frame *frame, lw_proc *proc, size_t argc,
                                 lw_value **argv, lw_value *result)
{
    lw_call_state *call = lw_frame_call(frame);
    lw_frame_push(frame, &proc->gate);
    call->destination = result;
    lw_status status =
        LW_DETECT_MISUSE && !claim(proc->vm, frame) ? LW_MISUSE : lw_gate_take(frame, adapter);
    if (LW_UNLIKELY(status != LW_OK))
        return abandon(frame, status);

    proc->function((rxinteger)argc, (void **)argv, &call->result, &call->signal);

    lw_gate_give_back(frame, adapter);
    result = call->destination;
    if (LW_UNLIKELY(!result || frame->untidy || call->signal.integer ||
                    (call->signal.holds | call->result.holds | result->holds)))
        return conclude(frame);
    result->integer = call->result.integer;
    result->real = call->result.real;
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
    return lw_fail(&proc->vm->failure, LW_ARGUMENT_COUNT, "%s takes %s%zu argument%s (%s), not %zu",
                   info->name, signature->minimum == signature->maximum ? "" : qualifier, bound,
                   bound == 1 ? "" : "s", info->arguments, argc);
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

/* For a call that has no frame yet, or whose arguments need checking or filling in. */
static LW_NOINLINE lw_status call_carefully(lw_proc *proc, size_t argc, lw_value **argv,
                                            lw_value *result)
{
    const lw_proc_info *info = &proc->entry->info;
    if (!info->signature)
        return lw_fail(&proc->vm->failure, LW_BAD_SIGNATURE, "%s", info->problem);
    if (argc < info->signature->minimum || argc > info->signature->maximum)
        return refuse_count(proc, argc);
    bool plausible = argc == 0 || (argv && argc <= LW_MAX_CHILDREN);
    lw_status status = plausible ? lw_gate_prepare() : LW_INVALID;
    if (status != LW_OK)
        return lw_fail_plainly(&proc->vm->failure, status, info->name);

    lw_frame *frame = lw_top->inner;
    status = fill_in(frame, info->signature, &argc, &argv);
    if (status != LW_OK) {
        lw_frame_push(frame, &proc->gate);
        return abandon(frame, status);
    }
    return call_through(proc->gate.adapter, frame, proc, argc, argv, result);
}

void lw_proc_bind(lw_proc *proc, const lw_entry *entry, lw_vm *vm, lw_session *session)
{
    *proc = (lw_proc){
        .gate = {entry->adapter, session, &lw_call_tenant, proc},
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
    if (LW_LIKELY(frame && argc == proc->arity && (LW_LIKELY(argv) || argc == 0))) {
        if (LW_USUALLY(proc->gate.adapter == LW_AT_ONCE))
            return call_through(LW_AT_ONCE, frame, proc, argc, argv, result);
        if (LW_USUALLY(proc->gate.adapter == LW_ON_LANE))
            return call_through(LW_ON_LANE, frame, proc, argc, argv, result);
        if (LW_LIKELY(proc->gate.adapter == LW_IN_SESSION))
            return call_through(LW_IN_SESSION, frame, proc, argc, argv, result);
    }
    return call_carefully(proc, argc, argv, result);
}

const lw_proc_info *lw_describe(const lw_proc *proc)
{
    return proc ? &proc->entry->info : NULL;
}
