#include "io/formats/entries.h"

namespace tripcast::io {

extern "C" format_library const tripcast_formats{sheet_as_csv,    write_workbook, read_gis_zones,
                                                 move_to_degrees, read_omx,       write_omx};

}  // namespace tripcast::io
