# Bash completion for emberbox. Verbs and flags come from its --help, and scenes from its `list`.

# Adds those of the remaining arguments that start with the first.
_emberbox_offer() {
    local start=$1 word
    for word in "${@:2}"; do
        [[ $word != "$start"* ]] || COMPREPLY+=("$word")
    done
}

# Adds paths that start with the first argument; the rest are options of compgen.
_emberbox_offer_paths() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "${@:2}" -- "$1")
}

# The help's lines on a verb's flags. Those under a heading such as "Sweeps" or "Pictures from run" are for that
# verb alone. The rest are for each verb with FLAGS in its usage, unless it has a line of its own that lists some.
_emberbox_flag_lines() {
    awk -v verb="$1" '
        $1 == "emberbox" { verbs[$2] = verbs[$2 "s"] = $2 }
        $1 == "emberbox" && $2 == verb && /FLAGS/ { takes_shared = 1 }
        $1 == "emberbox" && $2 == verb && match($0, /\[--[a-z]+\]/) { print substr($0, RSTART, RLENGTH) }
        /^[^ ]/ {
            owner = ""
            count = split(tolower($0), words, /[^a-z]+/)
            for (i = 1; i <= count; i++) if (words[i] in verbs && (i == 1 || words[i - 1] == "from")) owner = verbs[words[i]]
        }
        $1 == verb && $2 ~ /^--/ { print; takes_shared = 0 }
        /^  --/ && owner == verb { print $1 }
        /^  --/ && owner == "" { shared = shared " " $1 }
        END { if (takes_shared) print shared }'
}

_emberbox() {
    local command=${1/#\~\//$HOME/} word=$2 previous=$3 help usage wanted words
    COMPREPLY=()
    help=$("$command" --help 2>/dev/null) || return
    if ((COMP_CWORD == 1)); then
        mapfile -t words < <(sed -n '/^Usage:/,/^$/s/^  emberbox \([a-z][a-z-]*\).*/\1/p' <<<"$help" | sort -u)
        _emberbox_offer "$word" "${words[@]}" --help --version
        return
    fi

    # Bash splits --flag=value into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    usage=$(sed -n '/^Usage:/,/^$/p' <<<"$help" | grep -F "  emberbox ${COMP_WORDS[1]} ")
    wanted=$(awk -v flag="$previous" '/^  --[^ ]+ [^ ]/ && $1 == flag { print $2; exit }' <<<"$help")

    if [[ -z $wanted && $word == -* ]]; then
        usage=$(_emberbox_flag_lines "${COMP_WORDS[1]}" <<<"$help")
        mapfile -t words < <(grep -o -- '--[a-z][a-z-]*' <<<"$usage --help" | sort -u)
        _emberbox_offer "$word" "${words[@]}"
        return
    fi
    [[ -n $wanted ]] || wanted=$(awk '{ print $3; exit }' <<<"$usage")
    case $wanted in
    *SCENE*)
        mapfile -t words < <("$command" list 2>/dev/null | sed -n 's/^\([a-z_0-9]*\): .* s$/\1/p')
        _emberbox_offer "$word" "${words[@]}"
        _emberbox_offer_paths "$word" -o plusdirs -f -X '!*.lua'
        ;;
    *DIR*) _emberbox_offer_paths "$word" -d ;;
    *FILE* | *PATH*) _emberbox_offer_paths "$word" -f ;;
    esac
    return 0
}

complete -F _emberbox emberbox
