# cronpro's completion for fish.
function __cronpro_complete
    set -l line (commandline --current-process --cut-at-cursor)
    set -l answer (command cronpro completion fish --line="$line" 2>/dev/null)
    if test "$answer[1]" = files
        __fish_complete_path (commandline --current-token)
    else
        string join \n -- $answer[2..]
    end
end
complete --command cronpro --no-files --arguments '(__cronpro_complete)'
