// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// Reduces one column to a digit in 7 cycles, by two of Barrett's divisions by R = 3^20 2^31. Each
// quotient goes to the lane above, and no carry goes further.
module sike_lane #(
    parameter bit IS_LOWEST = 0  // R^12 is 3, so this one triples what it gets from the top
) (
    input  logic                    clock,
    input  logic [sike::COLUMN-1:0] column,        // below 40 R^2
    output logic [            68:0] quotient,      // after 3 cycles
    input  logic [            68:0] quotient_in,
    output logic [             5:0] carry,         // after 6
    input  logic [             5:0] carry_in,
    output logic [ sike::DIGIT-1:0] digit
);
  // This quotient is less than 3 short.
  /* verilator lint_off UNUSEDSIGNAL */
  logic [138:0] scaled;
  logic [ 22:0] estimate;
  /* verilator lint_on UNUSEDSIGNAL */
  sike_product #(71, 68, 139) divide (clock, column[130:60], sike::RECIPROCAL, scaled);
  assign quotient = scaled[138:70];

  // What is left, with the quotient from below, is under 45 R. So 69 bits of each term are enough.
  logic [68:0] low, gathered, rest;
  logic [37:0] first, taken;
  logic [20:0] second;
  logic [13:0] third;
  sike_delay #(69, 3) wait_for_quotient (clock, column[68:0], low);
  assign taken = first + {second, 17'b0} + {third, 24'b0};
  always_ff @(posedge clock) begin
    gathered <= low + quotient_in + (IS_LOWEST ? quotient_in << 1 : 0);
    first <= 38'(quotient[23:0]) * 38'(sike::THREES[16:0]);
    second <= quotient[20:0] * 21'(sike::THREES[31:17]);
    third <= quotient[37:24] * sike::THREES[13:0];
    rest <= gathered - {taken, 31'b0};
  end

  // The top 11 bits give a quotient that leaves less than 1.06 R.
  logic [22:0] of_upper, of_lower;
  logic [62:0] kept;
  logic [31:0] multiple;
  sike_multiple #(6, 23, 72'(sike::SHORT_RECIPROCAL) << 5) upper (rest[68:63], of_upper);
  sike_multiple #(5, 23, 72'(sike::SHORT_RECIPROCAL)) lower (rest[62:58], of_lower);
  sike_multiple #(6, 32, -72'(sike::THREES)) times_radix (carry, multiple);
  assign estimate = of_upper + of_lower;
  always_ff @(posedge clock) begin
    {carry, kept} <= {estimate[21:16], rest[62:0]};
    digit <= kept + {multiple, IS_LOWEST ? 31'(carry_in) + 31'({carry_in, 1'b0}) : 31'(carry_in)};
  end
endmodule
