#include "cli/shell/history.h"

#include "cli/memory.h"

#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_LINES = 1000 };

/* The XDG specification has a relative path ignored. */
static bool find_file(char path[static PATH_MAX])
{
    const char *state = getenv("XDG_STATE_HOME");
    bool is_set = state && *state == '/';
    const char *root = is_set ? state : getenv("HOME");
    return root && *root == '/' &&
           snprintf(path, PATH_MAX, "%s%s/laneway/history", root, is_set ? "" : "/.local/state") <
               PATH_MAX;
}

static void make_folders_for(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

History *history_recall(void)
{
    History *lines = allocated(history_init());
    HistEvent event;
    history(lines, &event, H_SETSIZE, MOST_LINES);
    history(lines, &event, H_SETUNIQUE, 1);
    char path[PATH_MAX];
    if (find_file(path))
        history(lines, &event, H_LOAD, path);
    return lines;
}

void history_remember(History *lines, const char *line)
{
    HistEvent event;
    history(lines, &event, H_ENTER, line);
    char path[PATH_MAX];
    if (!find_file(path))
        return;
    History *saved = history_recall();
    history(saved, &event, H_ENTER, line);
    make_folders_for(path);
    history(saved, &event, H_SAVE, path);
    history_end(saved);
}
