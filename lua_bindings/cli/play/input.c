// Shares the window's events out: the panel has first refusal, then the camera, and the scene gets the rest.
#include "cli/play/panel.h"

#include <SDL.h>
#include <string.h>

static const float RADIANS_PER_PIXEL = 0.006F, ZOOM_PER_NOTCH = 0.2F;
static const float MOST_PITCH = 1.5F, MOST_ZOOM = 8;
enum { CLICK_TRAVEL = 3 }; // pixels

static bool is_modifier(const char *key)
{
    return strstr(key, " shift") || strstr(key, " alt") || strstr(key, " gui");
}

/// In the past, only a press that can be meant for the scene starts a new future. After a revision that fell
/// short none does: the click that comes back from the editor would cost the input that the next one needs.
static void send(player *play, const eb_input *input)
{
    if (!play->run.begun || play->travel.under_way ||
        (timeline_has_future(play) && (!input->down || is_modifier(input->name) || play->travel.revising)))
        return;
    if (eb_host_submit(play->run.host, input) != EB_OK)
        player_tell(play, "warning", "%s", eb_host_error(play->run.host)->message);
}

/// An input of that type at the point and the thing under the pointer.
static eb_input at_pointer(player *play, eb_input_type type)
{
    eb_input input = eb_input_default(type);
    eb_target target = eb_picture_pick(&play->picture, play->pointer.x, play->pointer.y, input.point);
    for (int i = 0; i < 3; i++)
        input.point[i] = SDL_clamp(input.point[i], -EB_MAX_COORDINATE, EB_MAX_COORDINATE);
    if (target.system) {
        snprintf(input.target.system, sizeof input.target.system, "%s", target.system);
        input.target.id = target.id;
    }
    play->pointer.moved = false;
    return input;
}

static bool is_function_key(SDL_Keycode key)
{
    return (key >= SDLK_F1 && key <= SDLK_F12) || (key >= SDLK_F13 && key <= SDLK_F24);
}

static eb_input key_input(SDL_Keycode key)
{
    eb_input input = eb_input_default(EB_INPUT_KEY);
    snprintf(input.name, sizeof input.name, "%s", SDL_GetKeyName(key));
    for (char *letter = input.name; *letter; letter++) {
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
    }
    return input;
}

static void release_if_up(player *play, const eb_value *held)
{
    if (held->type == EB_NUMBER) {
        eb_input release = at_pointer(play, EB_INPUT_POINTER);
        release.button = (int32_t)held->integer;
        if (release.button != 1 || !play->pointer.pressed)
            send(play, &release);
        return;
    }
    eb_input release = eb_input_default(EB_INPUT_KEY);
    snprintf(release.name, sizeof release.name, "%s", held->type == EB_STRING ? held->string : "");
    if (!play->held[SDL_GetScancodeFromKey(SDL_GetKeyFromName(release.name))])
        send(play, &release);
}

static void release_stale_keys(player *play)
{
    eb_arena arena = {0};
    eb_value *description;
    if (eb_host_describe(play->run.host, &arena, &description) == EB_OK) {
        EB_EACH_CHILD(held, eb_value_find(description, "held"))
            release_if_up(play, held);
    }
    eb_arena_free(&arena);
}

void input_before_tick(player *play)
{
    if (timeline_has_future(play)) {
        play->travel.keys_are_stale = true;
        return;
    }
    if (play->travel.keys_are_stale)
        release_stale_keys(play);
    play->travel.keys_are_stale = false;
    if (play->pointer.moved && (play->pointer.pressed || !play->pointer.over_panel)) {
        eb_input input = at_pointer(play, EB_INPUT_POINTER);
        send(play, &input);
    }
}

static void take_key(player *play, const SDL_KeyboardEvent *event)
{
    SDL_Keycode key = event->keysym.sym;
    eb_input input = key_input(key);
    input.down = event->type == SDL_KEYDOWN;
    if (input.down) {
        bool is_chord = (event->keysym.mod & KMOD_CTRL) || key == SDLK_LCTRL || key == SDLK_RCTRL;
        char name[sizeof input.name + sizeof "ctrl+"];
        snprintf(name, sizeof name, "%s%s", is_chord ? "ctrl+" : "", input.name);
        if (panel_key(play, name, event->repeat) || is_chord || is_function_key(key) || event->repeat)
            return;
    }
    // The scene hears of a release exactly when it heard of the press, whatever has opened in between.
    bool *held = &play->held[event->keysym.scancode];
    if (input.name[0] && *held != input.down) {
        *held = input.down;
        send(play, &input);
    }
}

static void place_pointer(player *play, int x, int y)
{
    play->pointer.moved_at = clock_seconds();
    play->pointer.x = x;
    play->pointer.y = y;
    play->pointer.in_window = play->pointer.moved = true;
    play->pointer.over_panel = panel_pointer(play, "move", 0);
}

static void take_motion(player *play, const SDL_MouseMotionEvent *event)
{
    place_pointer(play, event->x, event->y);
    if (!play->pointer.steering || !(event->state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK)))
        return;
    play->pointer.travel += abs(event->xrel) + abs(event->yrel);
    eb_camera_offset *offset = &play->offset;
    if (play->picture.camera.flat || (event->state & SDL_BUTTON_MMASK) || (SDL_GetModState() & KMOD_SHIFT)) {
        eb_camera_drag(&play->picture.camera, play->picture.height, event->xrel, event->yrel, offset);
    } else {
        offset->yaw -= RADIANS_PER_PIXEL * event->xrel;
        offset->pitch = SDL_clamp(offset->pitch + RADIANS_PER_PIXEL * event->yrel, -MOST_PITCH, MOST_PITCH);
    }
}

static void take_left_button(player *play, const SDL_MouseButtonEvent *event)
{
    bool down = event->type == SDL_MOUSEBUTTONDOWN;
    place_pointer(play, event->x, event->y);
    bool taken = panel_pointer(play, down ? "press" : "release", 0);
    if (down ? taken : !play->pointer.pressed)
        return;
    eb_input input = at_pointer(play, EB_INPUT_POINTER);
    input.button = 1;
    input.down = play->pointer.pressed = down;
    send(play, &input);
}

/// These buttons drag the camera, so the scene hears of one only as a click, once it is known to be no drag.
static void take_camera_button(player *play, const SDL_MouseButtonEvent *event)
{
    place_pointer(play, event->x, event->y);
    if (event->type == SDL_MOUSEBUTTONDOWN) {
        play->pointer.steering = !play->pointer.over_panel;
        play->pointer.travel = 0;
    } else if (play->pointer.steering && play->pointer.travel <= CLICK_TRAVEL) {
        eb_input input = at_pointer(play, EB_INPUT_POINTER);
        input.button = event->button;
        input.down = true;
        send(play, &input);
        input.down = false;
        send(play, &input);
    }
}

/// In 2D the cell under the pointer stays there.
static void zoom(player *play, float notches)
{
    eb_picture *picture = &play->picture;
    float before = play->offset.zoom;
    play->offset.zoom = SDL_clamp(before + ZOOM_PER_NOTCH * notches, -MOST_ZOOM, MOST_ZOOM);
    if (!picture->camera.flat)
        return;
    eb_camera_offset change = {.zoom = play->offset.zoom - before};
    float share = 1 - exp2f(-change.zoom);
    eb_camera_drag(&picture->camera, picture->height, share * (picture->width / 2.0F - play->pointer.x),
                   share * (picture->height / 2.0F - play->pointer.y), &change);
    for (int axis = 0; axis < 3; axis++)
        play->offset.pan[axis] += change.pan[axis];
    picture->camera = eb_camera_moved(&picture->camera, &change); // for further events before the next frame
}

static void take_wheel(player *play, const SDL_MouseWheelEvent *event)
{
    float notches = event->preciseY;
    if (notches == 0 || panel_pointer(play, "wheel", notches))
        return;
    if (!(SDL_GetModState() & KMOD_SHIFT))
        zoom(play, notches);
    eb_input input = at_pointer(play, EB_INPUT_WHEEL);
    input.amount = notches;
    send(play, &input);
}

static void take_event(player *play, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        play->quitting = true;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(play, &event->key);
        break;
    case SDL_TEXTINPUT:
        panel_type(play, event->text.text);
        break;
    case SDL_MOUSEMOTION:
        take_motion(play, &event->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT)
            take_left_button(play, &event->button);
        else if (event->button.button <= SDL_BUTTON_RIGHT)
            take_camera_button(play, &event->button);
        break;
    case SDL_MOUSEWHEEL:
        take_wheel(play, &event->wheel);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !SDL_GetMouseState(NULL, NULL)) {
            play->pointer.in_window = false;
            panel_pointer(play, "move", 0);
        }
        break;
    default:
        break;
    }
}

bool input_take_events(player *play)
{
    bool any = false;
    for (SDL_Event event; SDL_PollEvent(&event); any = true)
        take_event(play, &event);
    return any;
}
