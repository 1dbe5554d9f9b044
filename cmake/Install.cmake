# The program finds its worker beside itself and its data in ../share/opcompat, so these two
# folders are fixed and the whole tree can move.
install(TARGETS opcompat opcompat-worker RUNTIME DESTINATION bin)
install(DIRECTORY data/ DESTINATION share/opcompat PATTERN inputs EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md ARCHITECTURE.md DESTINATION share/doc/opcompat)
install(DIRECTORY docs examples DESTINATION share/doc/opcompat)

# The man page and the completions come from the program's own option table.
function(opcompat_install_generated kind file destination)
  set(output "${PROJECT_BINARY_DIR}/generated/${kind}/${file}")
  install(CODE "
    file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/generated/${kind}\")
    execute_process(COMMAND \"$<TARGET_FILE:opcompat>\" generate ${kind}
                    OUTPUT_FILE \"${output}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES "${output}" DESTINATION "${destination}")
endfunction()
opcompat_install_generated(man opcompat.1 share/man/man1)
opcompat_install_generated(bash opcompat share/bash-completion/completions)
opcompat_install_generated(zsh _opcompat share/zsh/vendor-completions)
