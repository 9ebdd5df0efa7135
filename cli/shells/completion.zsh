#compdef cronpro
# cronpro's completion for zsh. It goes after compinit, or in $fpath as _cronpro.
_cronpro() {
    local -a answer
    answer=(${(f)"$(command cronpro completion zsh --line="${(j: :)words[1,CURRENT]}" 2>/dev/null)"})
    if [[ $answer[1] == files ]]; then _files; else compadd -- "${(@)answer[2,-1]}"; fi
}
if [[ $funcstack[1] == _cronpro ]]; then _cronpro "$@"; else compdef _cronpro cronpro; fi
