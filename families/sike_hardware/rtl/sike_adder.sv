// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// a + b or a - b modulo 3 p = R^12 - 3, in 2 cycles. A digit may be up to R + 2^59 + 8, so its top
// bits decide its carry, and the carry stops in the next digit.
module sike_adder (
    input  logic                     clock,
    input  logic                     subtracts,
    input  logic [sike::ELEMENT-1:0] a,
    input  logic [sike::ELEMENT-1:0] b,
    output logic [sike::ELEMENT-1:0] result
);
  localparam int D = sike::DIGIT;

  logic [12*2-1:0] carries;
  for (genvar k = 0; k < 12; k++) begin : digits
    // The digits of 2 (R^12 - 3) keep a difference positive. The 1 completes the negation of b.
    localparam logic [64:0] BIAS = 2 * (65'(sike::RADIX) - (k == 0 ? 3 : 1)) + 1;
    logic [64:0] total;
    logic [31:0] multiple;
    logic [ 3:0] carry_in;
    assign carry_in = 4'(carries[(k+11)%12*2+:2]) * (k == 0 ? 4'd3 : 4'd1);  // R^12 is 3
    sike_multiple #(6, 2, 72'd1 << 59, 72'(sike::RADIX)) divide (total[64:59], carries[k*2+:2]);
    sike_multiple #(2, 32, -72'(sike::THREES)) times_radix (carries[k*2+:2], multiple);
    always_ff @(posedge clock) begin
      total <= 65'(a[k*D+:D]) + (65'(b[k*D+:D]) ^ {65{subtracts}}) + (subtracts ? BIAS : 0);
      result[k*D+:D] <= total[62:0] + {multiple, 27'b0, carry_in};
    end
  end
endmodule
