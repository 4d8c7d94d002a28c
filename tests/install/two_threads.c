// Runs a scene in two hosts on two threads, for ThreadSanitizer to watch, and then in one alone.
// Usage: two-threads TICKS SCENE   It fails unless all three end in the same state.
#include <emberbox/host.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct run {
    const char *scene;
    long ticks;
    uint64_t fingerprint;
    bool failed;
} run;

// cJSON is not instrumented, so the write to its global error pointer is repeated where the sanitizer sees
// it. NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names.
void *__real_cJSON_ParseWithLengthOpts(const char *text, size_t size, const char **end, int strict);
void *__wrap_cJSON_ParseWithLengthOpts(const char *text, size_t size, const char **end, int strict);
void *__wrap_cJSON_ParseWithLengthOpts(const char *text, size_t size, const char **end, int strict)
{
    static volatile int parses;
    parses++;
    return __real_cJSON_ParseWithLengthOpts(text, size, end, strict);
}
// NOLINTEND(bugprone-reserved-identifier)

static eb_status tick(eb_host *host, long count)
{
    for (long i = 0; i < count; i++)
        EB_TRY(eb_host_tick(host));
    return EB_OK;
}

static eb_status live(eb_host *host, run *job, eb_buffer *save, eb_picture *picture)
{
    eb_input reload = eb_input_default(EB_INPUT_RELOAD);
    eb_value *report;
    EB_TRY(eb_host_open(host));
    EB_TRY(eb_host_start(host));
    EB_TRY(tick(host, job->ticks / 2));
    EB_TRY(eb_host_save(host, save));
    EB_TRY(eb_host_load(host, "the save", save->data, save->size));
    eb_host_poll(host);
    EB_TRY(eb_host_submit(host, &reload));
    EB_TRY(tick(host, job->ticks / 2));
    EB_TRY(eb_world_command(eb_host_world(host), "world.setWeather", "{\"rain\": 1.5}", NULL));
    eb_picture_begin(picture, 320, 180, EB_LOOK_NATURAL);
    EB_TRY(eb_host_draw(host, picture));
    EB_TRY(eb_host_report(host, &picture->arena, &report));
    return eb_host_fingerprint(host, &job->fingerprint);
}

static void *work(void *argument)
{
    run *job = argument;
    eb_host_def def = eb_host_default_def();
    def.scene = job->scene;
    def.world.threads = 2;
    eb_host *host = NULL;
    eb_error error;
    eb_buffer save = {0};
    eb_picture picture = {0};
    job->failed = eb_host_create(&def, &host, &error) != EB_OK || live(host, job, &save, &picture) != EB_OK;
    if (job->failed)
        fprintf(stderr, "%s\n", host ? eb_host_error(host)->message : error.message);
    eb_picture_free(&picture);
    eb_buffer_free(&save);
    eb_host_destroy(host);
    return NULL;
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    run alone = {.scene = arguments[2], .ticks = strtol(arguments[1], NULL, 10)}, pair[2] = {alone, alone};
    // The pair goes first, so that anything made on first use is made by both at once.
    pthread_t other;
    if (pthread_create(&other, NULL, work, &pair[0]) != 0)
        return 1;
    work(&pair[1]);
    pthread_join(other, NULL);
    work(&alone);
    printf("%016" PRIx64 " %016" PRIx64 " %016" PRIx64 "\n", alone.fingerprint, pair[0].fingerprint,
           pair[1].fingerprint);
    return alone.failed || pair[0].failed || pair[1].failed || pair[0].fingerprint != alone.fingerprint ||
           pair[1].fingerprint != alone.fingerprint;
}
