/* Part of every program that is built with AddressSanitizer. With recent versions of glibc,
 * LeakSanitizer can misread the thread-local storage of a module, and crash. Whether it does
 * depends on where that storage falls in the heap. */
// NOLINTBEGIN(bugprone-reserved-identifier)
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
// NOLINTEND(bugprone-reserved-identifier)
