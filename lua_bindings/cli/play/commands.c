// What the window's own keys and buttons do. scripts/panel/shortcuts.lua binds them.
#include "cli/play/player.h"

#include <math.h>
#include <string.h>

static const double MOST_BOOST = 1024;
static const double LEAP = 10; // simulated seconds

static void toggle_pause(player *play)
{
    play->pace.paused = !play->pace.paused;
}

static void step(player *play)
{
    play->pace.paused = true;
    play->pace.steps_asked++;
}

static void step_back(player *play)
{
    timeline_go_by(play, -1);
}

static int64_t ticks_in_a_leap(const player *play)
{
    return play->run.begun ? (int64_t)ceil(LEAP / eb_host_info(play->run.host).dt) : 0;
}

static void leap_back(player *play)
{
    timeline_go_by(play, -ticks_in_a_leap(play));
}

static void leap_forward(player *play)
{
    timeline_go_by(play, ticks_in_a_leap(play));
}

static void go_to_present(player *play)
{
    timeline_go_to(play, INT64_MAX);
}

static void pin_here(player *play)
{
    timeline_toggle_pin(play, EB_PIN_TICK);
}

static void pin_setup(player *play)
{
    timeline_toggle_pin(play, EB_PIN_SETUP);
}

static void slower(player *play)
{
    play->pace.boost = eb_max(play->pace.boost / 2, 1 / MOST_BOOST);
}

static void faster(player *play)
{
    play->pace.boost = eb_min(play->pace.boost * 2, MOST_BOOST);
}

static void restart(player *play)
{
    player_take_edit(play, EB_INPUT_RESTART);
}

static void look_natural(player *play)
{
    play->look = EB_LOOK_NATURAL;
}

static void look_at_temperature(player *play)
{
    play->look = EB_LOOK_TEMPERATURE;
}

static void look_at_oxygen(player *play)
{
    play->look = EB_LOOK_OXYGEN;
}

eb_look command_last_look(const player *play)
{
    if (play->run.begun && eb_world_system(eb_host_world(play->run.host), "chemistry"))
        return EB_LOOK_OXYGEN;
    return play->picture.raster_count > 0 ? EB_LOOK_TEMPERATURE : EB_LOOK_NATURAL;
}

static void next_look(player *play)
{
    play->look = play->look >= command_last_look(play) ? EB_LOOK_NATURAL : play->look + 1;
}

static void reset_camera(player *play)
{
    play->offset = (eb_camera_offset){0};
}

static void screenshot(player *play)
{
    play->wants_screenshot = true;
}

static void toggle_gif(player *play)
{
    (play->recording.gif ? capture_end_gif : capture_start_gif)(play);
}

static void quit(player *play)
{
    play->quitting = true;
}

static const struct command {
    const char *name;
    void (*run)(player *play);
} commands[] = {
    {"pause", toggle_pause},
    {"step", step},
    {"stepBack", step_back},
    {"leapBack", leap_back},
    {"leapForward", leap_forward},
    {"present", go_to_present},
    {"pin", pin_here},
    {"pinSetup", pin_setup},
    {"slower", slower},
    {"faster", faster},
    {"restart", restart},
    {"natural", look_natural},
    {"temperature", look_at_temperature},
    {"oxygen", look_at_oxygen},
    {"nextLook", next_look},
    {"resetCamera", reset_camera},
    {"screenshot", screenshot},
    {"gif", toggle_gif},
    {"quickSave", capture_quick_save},
    {"quickLoad", capture_quick_load},
    {"quit", quit},
};

bool command_run(player *play, const char *name)
{
    for (int i = 0; i < EB_COUNT(commands); i++) {
        if (strcmp(commands[i].name, name) == 0) {
            commands[i].run(play);
            return true;
        }
    }
    return false;
}
