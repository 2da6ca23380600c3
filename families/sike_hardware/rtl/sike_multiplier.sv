// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// a b modulo 3 p = R^12 - 3. It takes a pair in every cycle, and gives the product 16 cycles later.
module sike_multiplier (
    input  logic                     clock,
    input  logic [sike::ELEMENT-1:0] a,
    input  logic [sike::ELEMENT-1:0] b,
    output logic [sike::ELEMENT-1:0] product
);
  localparam int D = sike::DIGIT, C = sike::COLUMN;

  logic [ 12*C-1:0] columns;
  logic [12*69-1:0] quotients;
  logic [ 12*6-1:0] carries;
  sike_convolution convolution (clock, a, b, columns);
  for (genvar k = 0; k < 12; k++) begin : lanes
    localparam int BELOW = (k + 11) % 12;
    sike_lane #(k == 0) lane (
        .clock,
        .column(columns[k*C+:C]),
        .quotient(quotients[k*69+:69]),
        .quotient_in(quotients[BELOW*69+:69]),
        .carry(carries[k*6+:6]),
        .carry_in(carries[BELOW*6+:6]),
        .digit(product[k*D+:D])
    );
  end
endmodule
