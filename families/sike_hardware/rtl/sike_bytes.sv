// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// All that works on bytes: the memory that the port shares, Keccak, the converter, the key's bits
// and the comparison of ciphertexts. Each operation takes the next byte of the memory.
module sike_bytes (
    input  logic                   clock,
    input  logic                   busy,
    input  logic [           10:0] port_address,
    input  logic                   port_writes,
    input  logic [            7:0] port_data,
    output logic [            7:0] given,         // the byte that was read in the last cycle
    input  logic [            4:0] issued,        // the operation that is being issued
    input  logic [           10:0] issued_place,
    input  logic [            4:0] operation,     // the one before it, whose byte has been read
    input  logic [            7:0] operand,
    input  logic [sike::DIGIT-1:0] digit,
    output logic [           55:0] chunk,
    output logic                   swaps
);
  logic [7:0] position, absorbed, squeezed, scaled, reduced, written;
  logic differs, writes;

  (* no_rw_check *) logic [7:0] memory[2048];
  logic [10:0] next, current;
  always_ff @(posedge clock) begin
    next <= issued == sike::SEEK ? issued_place : next + 11'(issued >= sike::ABSORB);
    current <= next;
    given <= memory[busy ? next : port_address];
    if (busy ? writes : port_writes) memory[busy ? current : port_address] <= busy ? written : port_data;
  end

  sike_keccak keccak (
      clock, operation == sike::CLEAR, operation == sike::PERMUTE, position, absorbed, squeezed, chunk);
  sike_converter converter (clock, operation, digit, position, given, scaled, reduced);

  always_comb begin
    case (operation)
      sike::ABSORB: absorbed = given;
      sike::ABSORB_IF: absorbed = differs == operand[0] ? given : 8'b0;
      sike::PAD: absorbed = operand;
      default: absorbed = 8'b0;
    endcase
    case (operation)
      sike::SQUEEZE: {writes, written} = {1'b1, squeezed};
      sike::MASK: {writes, written} = {1'b1, given & operand};
      sike::SCALE: {writes, written} = {1'b1, scaled};
      sike::REDUCE: {writes, written} = {1'b1, reduced};
      default: {writes, written} = 9'b0;
    endcase
  end

  // The ladder's two points change places wherever a bit of the key differs from the one before it.
  logic [7:0] key;
  logic last_bit;
  always_ff @(posedge clock) begin
    case (operation)
      sike::POSITION: position <= operand;
      sike::CLEAR, sike::PERMUTE: position <= 8'b0;
      default: position <= position + 8'(operation >= sike::ABSORB);
    endcase
    case (operation)
      sike::HALT: {differs, key, last_bit, swaps} <= '0;
      sike::COMPARE: differs <= differs || given != squeezed;
      sike::KEY: key <= given & operand;
      sike::NEXT_BIT: {key, last_bit, swaps} <= {key >> 1, key[0], key[0] ^ last_bit};
      default: ;
    endcase
  end
endmodule
