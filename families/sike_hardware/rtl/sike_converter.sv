// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// From digits to bytes, a byte in each cycle. The number grows in the byte memory by Horner's rule,
// and is then brought below p by trial subtractions of 2 p and p.
module sike_converter (
    input  logic                   clock,
    input  logic [            4:0] operation,
    input  logic [sike::DIGIT-1:0] digit,
    input  logic [            7:0] position,   // in p, or from 128 in 2 p
    input  logic [            7:0] given,
    output logic [            7:0] scaled,     // a byte of the number times R, plus the digit
    output logic [            7:0] reduced
);
  logic [63:0] carry;
  logic [40:0] of_upper, of_lower;
  sike_multiple #(4, 41, 72'(sike::THREES) << 4) upper (given[7:4], of_upper);
  sike_multiple #(4, 41, 72'(sike::THREES)) lower (given[3:0], of_lower);
  assign scaled = carry[7:0];

  logic borrow, fits;
  logic [8:0] difference;
  assign difference = 9'(given) - 9'(sike::MODULI[8*position+:8]) - 9'(borrow);
  assign reduced = fits ? difference[7:0] : given;

  always_ff @(posedge clock)
    case (operation)
      sike::DIGIT_OF: carry <= 64'(digit);
      sike::SCALE: carry <= {41'(carry[63:31]) + of_upper + of_lower, carry[30:8]};
      sike::POSITION: {fits, borrow} <= {!borrow, 1'b0};
      sike::TRY, sike::REDUCE: borrow <= difference[8];
      default: ;
    endcase
endmodule
