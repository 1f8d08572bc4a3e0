# bash completion for blurpath

_blurpath() {
    local word=${COMP_WORDS[COMP_CWORD]} choices
    COMPREPLY=()
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    -f) choices="json jsonl csv geojson junit tiff asc npy" ;;
    -e) choices="auto plain tiles" ;;
    -D)
        choices="layers unknown_color= alpha= blur_radius= blur_rounding= obstacle_penalty= diagonals=
            straight_cost= diagonal_cost= cost_model= agent_radius= cell_size= world profiles
            places points= units= no_data= values= elevation= slope= max_slope= edits
            directions= time_unit= links wrap= agent_size= columns goal= goals=
            blur_mode= map_edge= path= ties= max_cost= snap= within= leeway=
            spacing= turn_radius= sight= optional= partial= profile= report= expect="
        compopt -o nospace 2>/dev/null
        ;;
    -r | -j | -S)
        compopt +o default 2>/dev/null
        return
        ;;
    *)
        [[ $word == -* ]] || return 0 # file names, by default
        choices="-r -s -D -o -f -O -T -H -P -c -S -j -e -i -W -q -v -h -V --help --version"
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _blurpath blurpath
