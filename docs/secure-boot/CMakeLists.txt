cmake_minimum_required(VERSION 3.13...3.25)
set(PKM4_OPTIMIZE -Os CACHE STRING "")
project(boot C)

add_subdirectory(pkm4)
add_executable(boot.elf main.c image.c board.c ecdsa_key.c ml_dsa_key.c)
target_compile_options(boot.elf PRIVATE -Os -Wall -Wextra -ffunction-sections)
target_link_libraries(boot.elf pkm4)
target_link_options(boot.elf PRIVATE
    -nostartfiles -Wl,--gc-sections -T ${CMAKE_CURRENT_SOURCE_DIR}/board.ld)
