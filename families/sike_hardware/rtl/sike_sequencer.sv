// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// Issues a word of the ROM in each cycle. Nothing but the command reaches it, so neither the order
// of the words nor their number can depend on any data.
//
//   operation (5 bits), target (9), first source (9), second source (9)   for the field
//   operation (5 bits), times (11), operand (16)                          for all else
module sike_sequencer (
    input  logic        clock,
    input  logic        reset,
    input  logic [ 1:0] command,  // the address to go to if it is idle
    output logic [31:0] word,
    output logic        busy
);
  logic [31:0] rom[sike::ROM_WORDS];
  initial $readmemh(`DATA_FILE("sike_microcode.mem"), rom);

  logic [4:0] operation;
  logic [10:0] times, done, calls_left;
  logic [sike::ROM_BITS-1:0] address, following, next, routine, caller;
  logic repeats;
  assign {operation, times} = word[31:16];
  assign busy = operation != sike::HALT;
  assign repeats = operation >= sike::WAIT && done != times;
  assign following = address + 1'b1;

  always_comb
    case (operation)
      sike::HALT: next = sike::ROM_BITS'(command);
      sike::JUMP, sike::CALL: next = word[sike::ROM_BITS-1:0];
      sike::RETURN: next = calls_left == 1 ? caller : routine;
      default: next = following;
    endcase

  always_ff @(posedge clock) begin
    if (reset || !repeats) begin
      word <= rom[reset ? '0 : next];
      address <= reset ? '0 : next;
    end
    done <= repeats && !reset ? done + 1'b1 : 11'd1;
    if (operation == sike::CALL) {routine, caller, calls_left} <= {next, following, times};
    if (operation == sike::RETURN) calls_left <= calls_left - 1'b1;
  end
endmodule
