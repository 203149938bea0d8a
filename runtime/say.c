#include "runtime/say.h"

#include "runtime/loading/plugin.h"
#include "runtime/vm.h"

#include <string.h>

static LW_THREAD_LOCAL lw_say_catcher *current_catcher;
static LW_THREAD_LOCAL lw_say_exit_function *handed_over;

void lw_say_catch(lw_say_catcher *catcher, lw_say_exit_function **caught)
{
    *catcher = (lw_say_catcher){caught, lw_top, current_catcher};
    current_catcher = catcher;
}

void lw_say_stop_catching(const lw_say_catcher *catcher)
{
    current_catcher = catcher->outer;
}

void lw_say_hand_over(lw_say_exit_function *function)
{
    handed_over = function;
}

/* NULL if no plugin has an exit. */
static lw_plugin *find_sayer(const lw_vm *vm)
{
    lw_plugin *sayer = NULL;
    for (lw_plugin *plugin = vm->oldest_plugin; plugin; plugin = plugin->newer)
        if (plugin->say_exit.function &&
            (!sayer || plugin->say_exit.serial > sayer->say_exit.serial))
            sayer = plugin;
    return sayer;
}

static void install(lw_plugin *plugin, lw_say_exit_function *function)
{
    const lw_plugin *sayer = find_sayer(plugin->vm);
    plugin->say_exit.serial = sayer ? sayer->say_exit.serial + 1 : 0;
    plugin->say_exit.function = function;
}

void lw_say_adopt(lw_plugin *plugin)
{
    lw_say_exit_function *function =
        plugin->image->manifest.v2.session_create ? handed_over : plugin->image->say_exit;
    if (function)
        install(plugin, function);
}

void lw_rxpa_set_say_exit(lw_say_exit_function *function)
{
    if (current_catcher && current_catcher->frame == lw_top) {
        *current_catcher->caught = function;
        return;
    }
    const lw_proc *proc = lw_frame_proc(lw_top);
    if (!proc || !proc->gate.session) /* it is not a plugin's procedure that is running */
        return;
    for (lw_plugin *plugin = proc->vm->oldest_plugin; plugin; plugin = plugin->newer)
        if (!function)
            plugin->say_exit.function = NULL;
        else if (plugin->session == proc->gate.session)
            install(plugin, function);
}

void lw_rxpa_reset_say_exit(void)
{
    lw_rxpa_set_say_exit(NULL);
}

/* No manifest speaks of an exit, so it is treated as the least trusted of the procedures is. */
static lw_lane *choose_lane(const lw_image *image)
{
    if (image->info.proc_count == 0)
        return image->manifest.claim.declared == LW_DECLARED_REENTRANT ? NULL : image->lane;
    lw_lane *lane = NULL;
    for (size_t i = 0; i < image->info.proc_count; i++)
        if (!lane || (image->lane && image->entries[i]->lane == image->lane))
            lane = image->entries[i]->lane;
    return lane;
}

/* As a procedure's call, so that the exit can use the helpers, and its plugin is seen to be busy.
 */
static void bind(lw_plugin *plugin)
{
    static const lw_entry entry = {.info.name = "(say exits)"};
    lw_proc *proc = &plugin->say_exit.proc;
    lw_proc_bind(proc, &entry, plugin->vm, plugin->session);
    proc->gate.lane = choose_lane(plugin->image);
    proc->gate.adapter = lw_adapter_for(proc->gate.lane, plugin->session->enter != NULL);
}

static lw_status run_exit(lw_plugin *plugin, const char *text, size_t length)
{
    lw_say_exit_function *function = plugin->say_exit.function;
    if (!plugin->say_exit.proc.entry)
        bind(plugin);
    lw_status status = lw_gate_enter(&plugin->say_exit.proc.gate);
    if (status != LW_OK)
        return status;
    LW_CLEANUP(lw_unwind_frame) lw_frame *frame = lw_top;
    lw_frame_call(frame)->destination = NULL;
    /* An older exit takes only the text, and may write to it. */
    char *copy = lw_frame_scratch(frame, length + 1);
    if (!copy)
        return LW_NO_MEMORY;
    *(char *)mempcpy(copy, text, length) = '\0';
    function(copy, length);
    return lw_frame_call(frame)->fault;
}

void lw_on_say(lw_vm *vm, lw_say_function *function, void *data)
{
    if (vm) {
        vm->say = function;
        vm->say_data = data;
    }
}

lw_status lw_say(lw_vm *vm, const char *text, size_t length)
{
    if (!vm)
        return LW_INVALID;
    if (lw_vm_is_misused(vm))
        return LW_MISUSE;
    lw_status status = !text ? LW_INVALID : length > LW_MAX_BYTES ? LW_SIZE_LIMIT : LW_OK;
    lw_plugin *sayer = find_sayer(vm);
    if (status == LW_OK && sayer)
        status = run_exit(sayer, text, length);
    else if (status == LW_OK && vm->say)
        vm->say(vm->say_data, text, length);
    return status == LW_OK ? LW_OK : lw_fail_plainly(&vm->failure, status, "cannot say it");
}
