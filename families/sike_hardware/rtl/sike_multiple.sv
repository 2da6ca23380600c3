// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// y = x FACTOR / DIVISOR, rounded down. x has few bits, so this is a table and takes no DSP.
module sike_multiple #(
    parameter int X = 6,
    parameter int Y = 32,
    parameter logic [71:0] FACTOR = 1,
    parameter logic [71:0] DIVISOR = 1
) (
    input  logic [X-1:0] x,
    output logic [Y-1:0] y
);
  function automatic logic [(1<<X)-1:0] bit_of_each(input int place);
    for (int k = 0; k < 1 << X; k++) bit_of_each[k] = 1'(72'(k) * FACTOR / DIVISOR >> place);
  endfunction

  for (genvar place = 0; place < Y; place++) begin : bits
    localparam logic [(1<<X)-1:0] TABLE = bit_of_each(place);
    assign y[place] = TABLE[x];
  end
endmodule
