# Puts the chart library, the pages' scripts and styles, the API's description and the holiday table inside the program.
# Each becomes a NUL-terminated array named tripcast_asset_NAME.
function(embed_assets target)
  set(folder ${PROJECT_BINARY_DIR}/assets)
  file(MAKE_DIRECTORY ${folder})
  find_program(NPM npm REQUIRED)

  set(echarts_version 6.1.0)
  add_custom_command(
    OUTPUT ${folder}/package/dist/echarts.min.js
    COMMAND ${NPM} pack --silent echarts@${echarts_version} > archive_name.txt
    COMMAND ${CMAKE_COMMAND} -E tar xf echarts-${echarts_version}.tgz --touch package/dist/echarts.min.js
    WORKING_DIRECTORY ${folder}
    COMMENT "Fetching ECharts ${echarts_version}")
  add_custom_command(
    OUTPUT ${folder}/holidays.txt
    COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/holiday_table.py ${folder}/holidays.txt
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/holiday_table.py
    COMMENT "Listing public holidays")

  set(server ${PROJECT_SOURCE_DIR}/src/commands/eta/serve/assets)
  file(GLOB scripts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/report/assets/*.js)
  set(script_files ${folder}/package/dist/echarts.min.js ${scripts})
  set(style_files ${PROJECT_SOURCE_DIR}/src/report/assets/page.css)
  set(holidays_files ${folder}/holidays.txt)
  set(live_page_files ${server}/live.html)
  set(live_script_files ${server}/map.js ${server}/live.js)
  set(openapi_files ${server}/openapi.json)

  foreach(name script style holidays live_page live_script openapi)
    string(APPEND code "unsigned char const tripcast_asset_${name}[] = {\n")
    foreach(file IN LISTS ${name}_files)
      string(APPEND code "#embed \"${file}\" suffix(, 10,)\n")
      list(APPEND all_files ${file})
    endforeach()
    string(APPEND code "0};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${folder}/assets.c CONTENT "${code}" @ONLY)
  add_library(tripcast_assets OBJECT ${folder}/assets.c)
  set_source_files_properties(${folder}/assets.c PROPERTIES OBJECT_DEPENDS "${all_files}")
  set_target_properties(tripcast_assets PROPERTIES COMPILE_OPTIONS "" EXPORT_COMPILE_COMMANDS OFF)
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:tripcast_assets>)
endfunction()
