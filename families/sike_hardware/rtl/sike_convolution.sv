// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// The twelve columns of a b modulo R^12 - 3, in 9 cycles and from 54 products of digits: Karatsuba's
// method in three parts, each of four digits.
module sike_convolution (
    input  logic                       clock,
    input  logic [  sike::ELEMENT-1:0] a,
    input  logic [  sike::ELEMENT-1:0] b,
    output logic [12*sike::COLUMN-1:0] columns
);
  localparam int D = sike::DIGIT, C = sike::COLUMN;

  // For each part: its own product, and that of its sum with the next part.
  for (genvar i = 0; i < 3; i++) begin : part
    localparam int NEXT = (i + 1) % 3;
    logic [4*D-1:0] x, y;
    logic [4*(D+1)-1:0] x_sum, y_sum;
    logic [7*C-1:0] own, mixed;
    always_ff @(posedge clock) {x, y} <= {a[4*i*D+:4*D], b[4*i*D+:4*D]};
    for (genvar k = 0; k < 4; k++) begin : sums
      always_ff @(posedge clock) begin
        x_sum[k*(D+1)+:D+1] <= {1'b0, a[(4*i+k)*D+:D]} + {1'b0, a[(4*NEXT+k)*D+:D]};
        y_sum[k*(D+1)+:D+1] <= {1'b0, b[(4*i+k)*D+:D]} + {1'b0, b[(4*NEXT+k)*D+:D]};
      end
    end
    sike_karatsuba #(4, D) of_own (clock, x, y, own);
    sike_karatsuba #(4, D + 1) of_sums (clock, x_sum, y_sum, mixed);
  end

  // The product is p0 + p4 R^4 + p8 R^8 + p12 R^12 + p16 R^16, and each of those has seven columns.
  logic [7*C-1:0] p0, p4, p8, p12, p16;
  for (genvar k = 0; k < 7; k++) begin : interpolate
    logic [C-1:0] first, second, third;
    assign {first, second, third} = {part[0].own[k*C+:C], part[1].own[k*C+:C], part[2].own[k*C+:C]};
    always_ff @(posedge clock) begin
      p0[k*C+:C]  <= first;
      p4[k*C+:C]  <= part[0].mixed[k*C+:C] - first - second;
      p8[k*C+:C]  <= part[2].mixed[k*C+:C] - first - third + second;
      p12[k*C+:C] <= part[1].mixed[k*C+:C] - second - third;
      p16[k*C+:C] <= third;
    end
  end

  logic [24*C-1:0] even, odd;
  assign even = {C'(0), p16, C'(0), p8, C'(0), p0};
  assign odd  = {(5 * C)'(0), p12, C'(0), p4, (4 * C)'(0)};
  for (genvar k = 0; k < 12; k++) begin : fold
    logic [C-1:0] wrapped;
    assign wrapped = even[(12+k)*C+:C] + odd[(12+k)*C+:C];
    always_ff @(posedge clock) columns[k*C+:C] <= even[k*C+:C] + odd[k*C+:C] + wrapped + (wrapped << 1);
  end
endmodule
