# Completion for gcnsim. Commands and options come from its own --help.
_gcnsim() {
    local program=$1 word=$2 previous=$3 choices
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=
    local dashes
    for ((dashes = 2; dashes < COMP_CWORD; dashes++)); do
        [[ ${COMP_WORDS[1]} == exec && ${COMP_WORDS[dashes]} == -- ]] || continue
        # The rest is another program's command line.
        ((dashes + 1 == COMP_CWORD)) && mapfile -t COMPREPLY < <(compgen -c -- "$word")
        return
    done
    if ((COMP_CWORD == 1)); then
        choices="$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p') --help --version"
    elif [[ $word == -* ]]; then
        choices="$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p') --help"
    elif [[ $previous == --mcpu ]]; then
        choices=$(echo gfx60{0,1,2} gfx70{0..5} gfx8{01,02,03,05,10} gfx90{0,2,4,6,8,9,a,c} gfx942 gfx950 \
            gfx101{0..3} gfx103{0..6} gfx110{0..3} gfx115{0..3} gfx120{0,1})
    elif [[ $previous == --wave ]]; then
        choices='32 64'
    elif [[ $previous == -I || $previous == --include || $previous == --capture ]]; then
        mapfile -t COMPREPLY < <(compgen -d -- "$word")
        return
    elif [[ $word == @* ]]; then
        mapfile -t COMPREPLY < <(compgen -f -P @ -- "${word#@}")
        return
    else
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _gcnsim gcnsim
