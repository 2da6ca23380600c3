BOARD_SOURCES := common/boards/host/board.c
