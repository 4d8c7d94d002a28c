// A program may have called setlocale, and then the C library reads and writes 0,5 for a half.
#include <emberbox/text.h>

#include <locale.h>
#include <stdio.h>

void *eb_locale_suspend(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); // glibc and musl allocate nothing for this
    return plain ? uselocale(plain) : NULL;
}

void eb_locale_resume(void *suspended)
{
    if (suspended)
        freelocale(uselocale(suspended));
}

int eb_vformat(char *text, size_t size, const char *format, va_list arguments)
{
    void *locale = eb_locale_suspend();
    int length = vsnprintf(text, size, format, arguments);
    eb_locale_resume(locale);
    return length;
}

int eb_format(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = eb_vformat(text, size, format, arguments);
    va_end(arguments);
    return length;
}
