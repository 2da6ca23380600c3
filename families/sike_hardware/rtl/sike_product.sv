// SPDX-License-Identifier: Apache-2.0 OR CC0-1.0
// x y in three cycles, from twelve tiles of 24 by 17 bits, each of which is one DSP with its two
// registers.
module sike_product #(
    parameter int X = 72,  // at most
    parameter int Y = 68,  // likewise
    parameter int OUT = 140  // the bits that are kept
) (
    input  logic           clock,
    input  logic [  X-1:0] x,
    input  logic [  Y-1:0] y,
    output logic [OUT-1:0] product
);
  logic [71:0] rows;
  logic [67:0] columns;
  assign rows = 72'(x);
  assign columns = 68'(y);

  for (genvar i = 0; i < 3; i++) begin : row
    for (genvar j = 0; j < 4; j++) begin : column
      logic [40:0] early, tile;
      always_ff @(posedge clock) begin
        early <= 41'(rows[24*i+:24]) * 41'(columns[17*j+:17]);
        tile  <= early;
      end
    end
  end

  // The tiles of a diagonal do not overlap, so there are six numbers to add. Each sum starts at the
  // lowest bit of its second number.
  logic [122:0] main, above;
  logic [81:0] below, second_above;
  assign main = {row[2].column[2].tile, row[1].column[1].tile, row[0].column[0].tile};  // from bit 0
  assign above = {row[2].column[3].tile, row[1].column[2].tile, row[0].column[1].tile};  // from 17
  assign below = {row[2].column[1].tile, row[1].column[0].tile};  // from 24
  assign second_above = {row[1].column[3].tile, row[0].column[2].tile};  // from 34

  logic [122:0] long_pair;  // from 17
  logic [ 65:0] upper_pair;  // from 51
  logic [ 58:0] lower_pair;  // from 48
  logic [ 83:0] four;  // from 34
  logic [115:0] all;  // from 24
  assign long_pair = above + 123'(main[122:17]);
  assign upper_pair = 66'(second_above[81:17]) + 66'(row[0].column[3].tile);
  assign lower_pair = 59'(below[81:24]) + 59'(row[2].column[0].tile);
  assign four = 84'({upper_pair, second_above[16:0]}) + 84'({lower_pair, below[23:10]});
  assign all = long_pair[122:7] + 116'({four, below[9:0]});
  always_ff @(posedge clock) product <= OUT'({all, long_pair[6:0], main[16:0]});
endmodule
