/* The shell on a terminal. */
#include "tests/shell/dialogue.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CTRL_A "\x01"
#define CTRL_C "\x03"
#define CTRL_D "\x04"
#define CTRL_U "\x15"
#define UP "\x1b[A"

static void begin(void)
{
    start_on_terminal();
    hear("laneway> ");
}

/* Types at the prompt, and waits for the answer and the next prompt. */
static void type(const char *keys, const char *answer)
{
    say(keys);
    hear(answer);
    for (const char *heard = ""; !strstr(heard, "laneway> ") && !strstr(heard, "]> ");)
        heard = hear("> ");
}

static void end(void)
{
    say(CTRL_D);
    assert_int_equal(finish(), 0);
}

TEST(lines_can_be_edited_in_any_locale)
{
    furnish();
    setenv("LC_ALL", "C", 1);
    begin();
    type(u8"string \u00E9\u20AC\x7f!" CTRL_A "echo.\r", u8"\n\u00E9!\r\n");
    type("way.crash\r", "VM 1 crashed");
    end();
}

TEST(tab_completes_without_loading_anything)
{
    furnish();
    set_to_path("LOADED_MARK", "mark");
    copy_file(FATAL, "plugins/fatal.rxplugin");
    begin();
    type("\t", "echo.  made.  quit   way.");
    type("w\tc\t", "way.count  way.crash");
    type(CTRL_U ":desc\twa\t\r", "thing.rxplugin");
    type(":describe thi\t\r", "way.edition");
    type(":describe way.le\t\r", "status=.int");
    type(":describe ./pl\tth\t\r", "way.edition");
    assert_int_equal(access("mark", F_OK), -1);

    type("total = WAY.CO\t\r", "\n1\r\n");
    assert_int_equal(access("mark", F_OK), 0);
    type("echo.su\t$t\t41\r", "\n42\r\n");
    type(":unl\tw\t\r", "unloaded ");
    end();
}

TEST(ctrl_c_abandons_a_line_or_stops_a_call_and_spares_other_vms)
{
    furnish();
    begin();
    type("way.count\r", "\n1\r\n");
    say("way.crash");
    hear("way.crash");
    type(CTRL_C, "^C");
    type("way.count\r", "\n2\r\n");
    type(":vm 2\r", "");
    say("way.hang\r");
    hear("hanging");
    type(CTRL_C, "VM 2 was stopped by Ctrl-C in <way.hang>");
    type("way.eat\r", "\n-1\r\n");
    type(":vm 1\r", "");
    type("way.count\r", "\n3\r\n");
    end();
}

TEST(ctrl_c_ends_a_search_that_a_plugin_holds_up)
{
    furnish();
    setenv("HANG_WHILE_LOADING", "", 1);
    begin();
    say("way.count\r");
    hear("way.count\r\n");
    usleep(200000); /* so that the search is under way, as a rule */
    type(CTRL_C, "the search was interrupted");
    end();
}

TEST(history_lasts_between_runs_on_a_terminal_only)
{
    furnish();
    begin();
    type("echo.string 'a \\ b'\r", "\na \\ b\r\n");
    end();
    struct stat file;
    assert_int_equal(stat(".local/state/laneway/history", &file), 0);
    assert_int_equal(file.st_mode & 0777, 0600);

    start_on_pipes();
    say("way.count\n");
    assert_int_equal(finish(), 0);
    begin();
    type(UP "\r", "\na \\ b\r\n");
    end();

    set_to_path("XDG_STATE_HOME", "state");
    start_on_terminal();
    say("way.count\r");
    end();
    assert_int_equal(access("state/laneway/history", F_OK), 0);
}
