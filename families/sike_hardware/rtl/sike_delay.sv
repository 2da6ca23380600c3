// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// The same value, so many cycles later.
module sike_delay #(
    parameter int WIDTH  = 1,
    parameter int CYCLES = 2
) (
    input  logic             clock,
    input  logic [WIDTH-1:0] now,
    output logic [WIDTH-1:0] later
);
  logic [WIDTH*CYCLES-1:0] line;
  always_ff @(posedge clock) line <= {line[WIDTH*(CYCLES-1)-1:0], now};
  assign later = line[WIDTH*(CYCLES-1)+:WIDTH];
endmodule
