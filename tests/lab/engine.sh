# A mock engine: sh engine.sh BEHAVIOUR LOG. It shuffles its left horse out and back, which draws
# by repetition from the start position, and does what BEHAVIOUR names when it is asked to move.
behaviour=$1 log=$2
echo "started $$" >>"$log"

choose() {
    set -- b0c2 b9c7 c2b0 c7b9 b0c2
    [ "$behaviour" = fairy ] && set -- b1c3 b10c8 c3b1 c8b10 b1c3
    shift $((plies % 4))
    move=$1 guess=$2
    [ "$behaviour" = bad-guess ] && guess=e$((9 - 9 * (plies % 2)))e$((8 - 7 * (plies % 2)))
}

answer() {
    choose
    case $behaviour in
    illegal) move=a0a9 ;;
    garbage) move=z9z9 ;;
    moveless) echo nobestmove; return ;;
    crash) exit 3 ;;
    mute) sleep 600 & echo "started $!" >>"$log"; wait ;;
    flood) exec yes info string flood ;;
    endless-line) yes | tr -d '\n' ;;
    slow) sleep 0.05 ;;
    until-stop) thinking=1; return ;;
    noisy) printf 'info string \377\376\r\n\n%020000d bestmove a0a9\n' 0 ;;
    winning) echo "info depth 1 score 900 pv $move" ;;
    # It knows every parameter but one, and is ahead if its first is above 150.
    tunable)
        case $CHUHE_TUNE in no_such*) exit 101 ;; esac
        value=${CHUHE_TUNE#*=}
        echo "info depth 1 score $((${value%%:*} - 150)) pv $move"
        ;;
    losing) echo "info depth 1 score cp -900 pv $move" ;;
    esac
    echo "bestmove $move ponder $guess"
}

while read -r line; do
    echo "$line" >>"$log"
    case $line in
    ucci) printf 'id name Mock\noption usemillisec type check\noption usebook type check\nucciok\n' ;;
    uci) printf 'id name Mock\noption name UCI_Variant type combo var xiangqi\nuciok\n' ;;
    isready) echo readyok ;;
    "position "*" moves "*) set -- ${line#* moves }; plies=$# ;;
    *R2K5*) plies=probe ;;
    "position "*) plies=0 ;;
    "go perft 1") printf 'b1c3: 4\na1a10: 5\n\nNodes searched: 9\n' ;;
    "go perft 2") printf 'b1c3: 4\n\nNodes searched: 9\n' ;;
    "go ponder "*) thinking=1; [ "$behaviour" = bad-guess ] && thinking= && answer ;;
    ponderhit) thinking=; answer ;;
    stop) if [ "$thinking" ]; then choose; echo "bestmove $move"; else echo nobestmove; fi; thinking= ;;
    go*)
        case $plies:$behaviour in
        probe:fairy) echo bestmove a1a10 ;;
        probe:chess) echo bestmove e2e4 ;;
        probe:*) echo bestmove a0a1 ;;
        *) answer ;;
        esac
        ;;
    quit) exit ;;
    esac
done
