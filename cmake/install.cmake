# A wheel has the package at its top and the rest under the environment's prefix.
include(CMakePackageConfigHelpers)
if(SKBUILD)
  set(prefix ${SKBUILD_DATA_DIR}/)
  install(TARGETS tripcast DESTINATION ${SKBUILD_SCRIPTS_DIR})
  set(package_folder tripcast)
else()
  install(TARGETS tripcast)
  set(package_folder lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/tripcast)
endif()
set_target_properties(tripcast PROPERTIES INSTALL_RPATH $ORIGIN/../lib)

install(TARGETS tripcast_engine tripcast_formats tripcast_onednn DESTINATION ${prefix}lib)
install(TARGETS _native DESTINATION ${package_folder})
install(DIRECTORY ${package}/ DESTINATION ${package_folder} FILES_MATCHING REGEX "\\.(py|pyi|typed)$")
install(DIRECTORY src/ DESTINATION ${prefix}include/tripcast FILES_MATCHING PATTERN *.h)

write_basic_package_version_file(tripcastConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/tripcastConfig.cmake ${PROJECT_BINARY_DIR}/tripcastConfigVersion.cmake
  DESTINATION ${prefix}lib/cmake/tripcast)

add_custom_command(TARGET tripcast POST_BUILD
  COMMAND tripcast --completion bash > completion.bash
  COMMAND tripcast --completion zsh > completion.zsh)
install(FILES ${PROJECT_BINARY_DIR}/completion.bash DESTINATION ${prefix}share/bash-completion/completions RENAME tripcast)
install(FILES ${PROJECT_BINARY_DIR}/completion.zsh DESTINATION ${prefix}share/zsh/site-functions RENAME _tripcast)
