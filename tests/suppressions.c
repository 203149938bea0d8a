/* ThreadSanitizer does not see the dynamic loader map a file. So when a plugin lands at addresses
 * that another thread has had a file mapped at, it takes the old mapping and the new for a race. */

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer fixes the name
__attribute__((visibility("default"))) const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "race:^lw_elf_open$\n"
           "race:^_rxpa_initctx$\n";
}
// NOLINTEND(bugprone-reserved-identifier)
