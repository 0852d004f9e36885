# Puts the chart library, the report's script and style, and the holiday table inside the program.
# Each becomes a NUL-terminated array named tripcast_asset_NAME.
function(embed_assets target)
  set(folder ${PROJECT_BINARY_DIR}/assets)
  file(MAKE_DIRECTORY ${folder})
  find_program(NPM npm REQUIRED)
  find_program(PYTHON python3 REQUIRED)

  set(echarts_version 6.1.0)
  add_custom_command(
    OUTPUT ${folder}/package/dist/echarts.min.js
    COMMAND ${NPM} pack --silent echarts@${echarts_version} > archive_name.txt
    COMMAND ${CMAKE_COMMAND} -E tar xf echarts-${echarts_version}.tgz --touch package/dist/echarts.min.js
    WORKING_DIRECTORY ${folder}
    COMMENT "Fetching ECharts ${echarts_version}")
  add_custom_command(
    OUTPUT ${folder}/holidays.txt
    COMMAND ${PYTHON} ${PROJECT_SOURCE_DIR}/scripts/holiday_table.py ${folder}/holidays.txt
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/holiday_table.py
    COMMENT "Listing public holidays")

  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/report/assets/*.js)
  set(script_files ${folder}/package/dist/echarts.min.js ${scripts})
  set(style_files ${PROJECT_SOURCE_DIR}/src/report/assets/page.css)
  set(holidays_files ${folder}/holidays.txt)

  set(code ".section .note.GNU-stack,\"\",@progbits\n.section .rodata\n")
  foreach(name script style holidays)
    string(APPEND code ".global tripcast_asset_${name}\ntripcast_asset_${name}:\n")
    foreach(file IN LISTS ${name}_files)
      string(APPEND code ".incbin \"${file}\"\n.byte 10\n")
    endforeach()
    string(APPEND code ".byte 0\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/assets.s CONTENT "${code}" @ONLY)
  add_custom_command(
    OUTPUT ${folder}/assets.o
    COMMAND ${CMAKE_C_COMPILER} -c ${folder}/assets.s -o ${folder}/assets.o
    DEPENDS ${folder}/assets.s ${script_files} ${style_files} ${holidays_files}
    COMMENT "Embedding assets")
  target_sources(${target} PRIVATE ${folder}/assets.o)
endfunction()
