#!/bin/sh
# XBoard referees two games against MaxQi. Fails if a game is missing or Chuhe forfeits one.
# Usage: xboard.sh PATH_TO_CHUHE
set -eu
engine=$(realpath "$1")
PATH=$PATH:/usr/games
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
ln -s "$engine" chuhe

HOME=$folder timeout 600 xvfb-run -a xboard -noGUI -variant xiangqi -fcp ./chuhe -scp maxqi \
    -mg 2 -tc 0:05 -inc 0.05 -xponder -autoCallFlag true -popupExitMessage false \
    -saveSettingsOnExit false -soundMove "" -saveGameFile games.pgn

# Each game ends with "{reason} result". MaxQi's own forfeits are not ours to mend.
tr '\n' ' ' <games.pgn | sed 's/\[Event /\n/g' | awk '
    NF {
        lost = ($0 ~ /\[White "Chuhe/) ? "0-1" : "1-0"
        reason = $0
        sub(/.*\{/, "", reason)
        print reason
        games++
        fair = tolower(reason) ~ /mate/ && tolower(reason) !~ /false|forfeit/
        if ($0 !~ /\[(White|Black) "Chuhe/ || $NF == "*" || ($NF == lost && !fair)) faults++
    }
    END { exit games != 2 || faults > 0 }'
