# cronpro's completion for bash.
_cronpro() {
    local kind candidate
    COMPREPLY=()
    {
        read -r kind
        while IFS= read -r candidate; do COMPREPLY+=("$candidate"); done
    } < <(command cronpro completion bash --line="${COMP_LINE:0:COMP_POINT}" --word="$2" 2>/dev/null)
    if [[ $kind == files ]]; then compopt -o default 2>/dev/null; fi
}
complete -F _cronpro cronpro
