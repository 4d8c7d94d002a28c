// A program that has called setlocale gets the same runs and the same words.
#include "support.h"

#include <emberbox/host.h>

#include <locale.h>
#include <sys/wait.h>
#include <unistd.h>

static void run_program(char *const *arguments)
{
    int status = 0;
    pid_t child = fork();
    if (child == 0)
        _exit(execvp(arguments[0], arguments));
    REQUIRE(waitpid(child, &status, 0) == child && status == 0, "%s failed", arguments[0]);
}

/// The scene's report and fingerprint, and a message with fractions in it.
static void describe_run(eb_buffer *out)
{
    eb_host_def def = eb_host_default_def();
    def.scene = "scene.lua";
    eb_host *host = NULL;
    eb_arena arena = {0};
    eb_value *report = NULL;
    uint64_t fingerprint = 0;
    OK(eb_host_create(&def, &host, NULL));
    REQUIRE(eb_host_open(host) == EB_OK && eb_host_start(host) == EB_OK && eb_host_tick(host) == EB_OK &&
                eb_host_report(host, &arena, &report) == EB_OK,
            "%s", eb_host_error(host)->message);
    OK(eb_host_fingerprint(host, &fingerprint));
    eb_json_write(out, report);
    eb_error error;
    eb_check_range(&error, "share", 0.25, 0.5, 1.5);
    eb_buffer_print(out, " %s %.1f %llx", error.message, 2.5, (unsigned long long)fingerprint);
    eb_arena_free(&arena);
    eb_host_destroy(host);
}

START_TEST(a_german_locale_changes_nothing)
{
    char folder[] = "/tmp/emberbox-test-XXXXXX", own[8];
    ck_assert(mkdtemp(folder) && chdir(folder) == 0 && setenv("LOCPATH", folder, 1) == 0);
    run_program((char *[]){"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de_DE", NULL});
    FILE *file = fopen("scene.lua", "w");
    ck_assert_ptr_nonnull(file);
    fputs("return { report = function(_, state) return state end, setup = function(world, state)\n"
          "  require('emberbox.chemistry').install(world):place('oak', 0.5, 0.1, 0, 0, 0)\n"
          "  state.text, state.read = 1.5 .. string.format(' %.2f', 0.25), tonumber('1,5') or 0.75\n"
          "  state.order, state.upper = 'a' < 'B', string.upper('\\xE9') == '\\xE9' end }",
          file);
    fclose(file);
    eb_buffer plain = {0}, german = {0};
    describe_run(&plain);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE"));
    describe_run(&german);
    snprintf(own, sizeof own, "%.1f", 0.5);
    setlocale(LC_ALL, "C");
    run_program((char *[]){"rm", "-r", folder, NULL});

    ck_assert_str_eq(own, "0,5"); // the program keeps its own locale
    MENTIONS(plain.data, "{\"order\":false,\"read\":0.75,\"text\":\"1.5 0.25\",\"upper\":true}");
    ck_assert_str_eq(german.data, plain.data);
    eb_buffer_free(&plain);
    eb_buffer_free(&german);
}
END_TEST

SUITE(locale)
{
    TCase *tests = tcase_create("locale");
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, a_german_locale_changes_nothing);
    return suite_of("locale", tests);
}
