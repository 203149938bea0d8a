#include "stress/count.h"
#include "stress/sandbox/walls.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/landlock.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernel's interface, where it is newer than Debian 12's headers. */
typedef struct ruleset_attributes {
    uint64_t files;
    uint64_t network;
    uint64_t scopes;
} ruleset_attributes;

enum { ACCESS_REFER = 1 << 13, ACCESS_TRUNCATE = 1 << 14, SCOPE_SIGNAL = 1 << 1 };

enum {
    READING = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR,
    WRITING = LANDLOCK_ACCESS_FS_WRITE_FILE,
    NEVER = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_MAKE_CHAR |
            LANDLOCK_ACCESS_FS_MAKE_BLOCK | LANDLOCK_ACCESS_FS_MAKE_SOCK
};

int landlock_version(void)
{
    return (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

static int create_ruleset(uint64_t files)
{
    ruleset_attributes handled = {
        .files = files, .scopes = landlock_version() >= LANDLOCK_SIGNALS ? SCOPE_SIGNAL : 0};
    return (int)syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0);
}

/* A path that cannot be granted only stays out of reach. A link grants nothing. */
static bool grant(int ruleset, int parent, const char *path, uint64_t access)
{
    struct stat status;
    int target = openat(parent, path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (target < 0)
        return false;
    if (fstat(target, &status) != 0 || !S_ISDIR(status.st_mode))
        access &= LANDLOCK_ACCESS_FS_READ_FILE | WRITING;
    struct landlock_path_beneath_attr rule = {.allowed_access = access, .parent_fd = target};
    long failed = syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(target);
    return !failed;
}

/* Landlock has no exceptions, so leaving out /dev, with its terminals and disks, takes a rule for
 * each of its siblings. */
static bool grant_reading(int ruleset)
{
    static const char *const harmless[] = {"/dev/null", "/dev/zero", "/dev/full"};
    for (size_t i = 0; i < COUNT(harmless); i++)
        grant(ruleset, AT_FDCWD, harmless[i], READING | WRITING);
    grant(ruleset, AT_FDCWD, "/dev/random", READING);
    grant(ruleset, AT_FDCWD, "/dev/urandom", READING);

    DIR *root = opendir("/");
    if (!root)
        return false;
    for (const struct dirent *entry; (entry = readdir(root));) {
        const char *name = entry->d_name;
        if (strcmp(name, "dev") != 0 && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            grant(ruleset, dirfd(root), name, READING);
    }
    closedir(root);
    return true;
}

int landlock_confine(const char *scratch)
{
    int version = landlock_version();
    uint64_t all = (ACCESS_REFER - 1) | (version >= LANDLOCK_MOVES ? ACCESS_REFER : 0) |
                   (version >= LANDLOCK_TRUNCATION ? ACCESS_TRUNCATE : 0);
    int ruleset = create_ruleset(all);
    if (ruleset < 0)
        return errno;
    bool confined = grant_reading(ruleset) &&
                    grant(ruleset, AT_FDCWD, scratch, all & ~(uint64_t)NEVER) &&
                    syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
    int error = confined ? 0 : errno;
    close(ruleset);
    return error;
}
