#include "runtime/say.h"

#include "runtime/plugin.h"
#include "runtime/vm.h"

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
    lw_say_exit_function *function = plugin->session ? handed_over : plugin->image->say_exit;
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
    for (lw_plugin *plugin = proc ? proc->vm->oldest_plugin : NULL; plugin; plugin = plugin->newer)
        if (!function)
            plugin->say_exit.function = NULL;
        else if (lw_image_has(plugin->image, proc->entry))
            install(plugin, function);
}

void lw_rxpa_reset_say_exit(void)
{
    lw_rxpa_set_say_exit(NULL);
}
