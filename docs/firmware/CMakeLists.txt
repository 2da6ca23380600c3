cmake_minimum_required(VERSION 3.13...3.25)
project(example C)
set(CMAKE_BUILD_TYPE Release)

add_subdirectory(pkm4)
add_executable(example.elf main.c board.c)
target_link_libraries(example.elf pkm4)
target_link_options(example.elf PRIVATE
    -nostartfiles -Wl,--gc-sections -T ${CMAKE_CURRENT_SOURCE_DIR}/board.ld)
