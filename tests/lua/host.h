/* Runs Lua as a host would. Scripts get a table `host`, to see what Lua alone cannot:
 *
 * - source, build: the project's directories.
 * - depth(): how many calls and gates this thread is inside.
 * - threads(code, ...): runs the code once for each string, each on a thread and in a state of its
 *   own, and gives their results as strings.
 * - meet(): waits for all the threads of that call.
 * - exit(): ends such a thread as a cancellation does. Its state is closed once it has gone.
 * - starve(n, f): pcall(f), with every allocation after the first n refused.
 * - userdata(metatable): a new userdata. */
#ifndef TESTS_LUA_HOST_H
#define TESTS_LUA_HOST_H

/* Runs tests/lua/NAME.lua. An error in it fails the test. */
void run_script(const char *name);

#endif
