// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// SIKEp751, from bytes to bytes. SIKE has been BROKEN since 2022: this is a benchmark, and protects
// nothing. docs/sike-hardware.md describes the port.
module core (
    input  logic        clock,
    input  logic        reset,       // synchronous, for 20 cycles or more
    input  logic [11:0] address,
    input  logic        write,
    input  logic [ 7:0] write_data,
    output logic [ 7:0] read_data,   // of the address in the cycle before
    output logic [31:0] cycles       // since the reset
);
  logic busy, swaps, is_control;
  logic [31:0] issued, word;
  logic [55:0] chunk;
  logic [sike::DIGIT-1:0] digit;
  logic [7:0] given;
  assign is_control = address[11];

  sike_sequencer sequencer (clock, reset, write && is_control ? write_data[1:0] : 2'b0, issued, busy);
  sike_field field (clock, issued[17:0], word, swaps, chunk, digit);
  sike_bytes bytes (
      .clock,
      .busy,
      .port_address(address[10:0]),
      .port_writes(write && !is_control),
      .port_data(write_data),
      .given,
      .issued(issued[31:27]),
      .issued_place(issued[10:0]),
      .operation(word[31:27]),
      .operand(word[7:0]),
      .digit,
      .chunk,
      .swaps
  );

  // While the core works, its memory holds secrets and reads as zero.
  logic was_control, was_busy;
  always_ff @(posedge clock) begin
    word <= reset ? {sike::HALT, 27'b0} : issued;
    {was_control, was_busy} <= {is_control, busy};
    cycles <= reset ? '0 : cycles + 1;
  end
  assign read_data = was_control ? 8'(busy) : was_busy ? 8'b0 : given;
endmodule
