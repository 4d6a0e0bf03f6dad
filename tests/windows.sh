#!/usr/bin/env bash
# Plays the Windows program under Wine with keys and clicks, and replays the recording with the native
# one. Then it plays the packed platformer. `scripts/cross` runs it on a display of its own, with the
# paths of the three.
set -euo pipefail
theirs="$1" ours="$2" zip="$3"
folder="$(mktemp -d)"
cd "$folder"
openbox >/dev/null 2>&1 &
trap 'kill $(jobs -p) 2>/dev/null || true; rm -rf "$folder"' EXIT

eventually() {
    for _ in $(seq 600); do
        "$@" >/dev/null 2>&1 && return 0
        sleep 0.1
    done
    echo "Gave up waiting for: $*" >&2
    return 1
}

has_ended() {
    ! kill -0 "$program"
}

open_window() {
    wine "$theirs" pile --bodies 20 --record run.tfr --report report.json &
    program=$!
    eventually xdotool search --onlyvisible --name ^Tickframe
    window="$(xdotool search --onlyvisible --name ^Tickframe)"
    eventually grep -q '^tick [0-9][0-9]' run.tfr
    xdotool windowactivate --sync "$window"
}

replays_to_its_hash() {
    eventually has_ended
    wait "$program"
    local reported replayed
    reported="$(grep -oE '"hash": ?"[0-9a-f]+"' report.json | tr -d ' ')"
    replayed="$("$ours" replay run.tfr | grep -oE '"hash": ?"[0-9a-f]+"' | tr -d ' ')"
    echo "Windows: $reported, replayed here: $replayed"
    [ "$reported" = "$replayed" ]
    rm run.tfr report.json
}

open_window
xdotool key r space period period space mousemove --window "$window" 320 100 click 3
xdotool keydown Shift_L keydown Shift_R keyup Shift_L keyup Shift_R
for line in "key-down R" "button-down Right" "key-up ShiftLeft" "key-up ShiftRight"; do
    eventually grep -qx "$line" run.tfr
done
xdotool key Escape
replays_to_its_hash

# Ctrl-C has to close a window to which nothing else happens.
set -m
open_window
xdotool key space sleep 2
kill -INT "$program"
replays_to_its_hash

# A packed game asks for no console, and finds its assets from any working folder.
unzip -q "$zip"
x86_64-w64-mingw32-objdump -p platformer/platformer.exe | grep '^Subsystem.*Windows GUI'
TICKFRAME_RESUME=run.tfr wine platformer/platformer.exe &
program=$!
eventually grep -q '^tick [0-9][0-9]' run.tfr
xdotool search --onlyvisible --name ^Platformer windowactivate --sync
xdotool key space
eventually grep -qx "key-up Space" run.tfr
xdotool key alt+F4
eventually has_ended
wait "$program"

# With no console, it must still say why it fails.
rm -r platformer/assets
wine platformer/platformer.exe 2>/dev/null &
program=$!
eventually xdotool search --onlyvisible --name "^The game has failed"
xdotool search --onlyvisible --name "^The game has failed" windowactivate --sync
xdotool key Return
eventually has_ended
