// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// The 2 N - 1 columns of a product of two numbers of N digits, for N = 1, 2 or 4, by Karatsuba's
// method. It takes 4, 5 or 6 cycles. Columns are exact modulo 2^COLUMN, which holds the final ones.
module sike_karatsuba #(
    parameter int N = 4,
    parameter int WIDTH = 63  // of a digit
) (
    input  logic                            clock,
    input  logic [             N*WIDTH-1:0] a,
    input  logic [             N*WIDTH-1:0] b,
    output logic [(2*N-1)*sike::COLUMN-1:0] columns
);
  localparam int C = sike::COLUMN, HALF = N / 2;

  if (N == 1) begin : digit
    logic [WIDTH-1:0] x, y;
    always_ff @(posedge clock) {x, y} <= {a, b};
    sike_product #(WIDTH, WIDTH, C) multiply (clock, x, y, columns);
  end else begin : halves
    logic [HALF*(WIDTH+1)-1:0] a_sum, b_sum;
    for (genvar k = 0; k < HALF; k++) begin : sums
      assign a_sum[k*(WIDTH+1)+:WIDTH+1] = {1'b0, a[k*WIDTH+:WIDTH]} + {1'b0, a[(HALF+k)*WIDTH+:WIDTH]};
      assign b_sum[k*(WIDTH+1)+:WIDTH+1] = {1'b0, b[k*WIDTH+:WIDTH]} + {1'b0, b[(HALF+k)*WIDTH+:WIDTH]};
    end

    localparam int PART = HALF * WIDTH;
    logic [(N-1)*C-1:0] low, high, mixed, middle;
    sike_karatsuba #(HALF, WIDTH) of_low (clock, a[0+:PART], b[0+:PART], low);
    sike_karatsuba #(HALF, WIDTH) of_high (clock, a[PART+:PART], b[PART+:PART], high);
    sike_karatsuba #(HALF, WIDTH + 1) of_sums (clock, a_sum, b_sum, mixed);
    for (genvar k = 0; k < N - 1; k++) begin : differences
      assign middle[k*C+:C] = mixed[k*C+:C] - low[k*C+:C] - high[k*C+:C];
    end

    logic [(2*N-1)*C-1:0] outer, centre;
    assign outer  = {high, C'(0), low};
    assign centre = {(HALF * C)'(0), middle, (HALF * C)'(0)};
    for (genvar k = 0; k < 2 * N - 1; k++) begin : overlaps
      always_ff @(posedge clock) columns[k*C+:C] <= outer[k*C+:C] + centre[k*C+:C];
    end
  end
endmodule
