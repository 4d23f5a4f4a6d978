"""Nutrition per serving of 43 breakfast cereals.

The figures are from US packet labels, as collected for the American Statistical Association's 1993
Statistical Graphics Exposition. They are taken from `Cereals.csv` in the `dmba` package (MIT
licence, copyright Galit Shmueli, Peter C. Bruce and Peter Gedeck). The choice and order of brands
follow Table 11.9 of Johnson and Wichern's Applied Multivariate Statistical Analysis. Quaker
Oatmeal's carbohydrates and sugar are missing in the source; they are 1 here, as in that table.
"""

import io
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# In the module, since the sandbox cannot open the package's files.
_TABLE = """\
brand,calories,protein,fat,sodium,fiber,carbohydrates,sugar,potassium
Apple Cinnamon Cheerios,110,2,2,180,1.5,10.5,10,70
Cheerios,110,6,2,290,2,17,1,105
Cocoa Puffs,110,1,1,180,0,12,13,55
Count Chocula,110,1,1,180,0,12,13,65
Golden Grahams,110,1,1,280,0,15,9,45
Honey Nut Cheerios,110,3,1,250,1.5,11.5,10,90
Kix,110,2,1,260,0,21,3,40
Lucky Charms,110,2,1,180,0,12,12,55
Multi-Grain Cheerios,100,2,1,220,2,15,6,90
Oatmeal Raisin Crisp,130,3,2,170,1.5,13.5,10,120
Raisin Nut Bran,100,3,2,140,2.5,10.5,8,140
Total Corn Flakes,110,2,1,200,0,21,3,35
Total Raisin Bran,140,3,1,190,4,15,14,230
Total Whole Grain,100,3,1,200,3,16,3,110
Trix,110,1,1,140,0,13,12,25
Wheaties,100,3,1,200,3,17,3,110
Wheaties Honey Gold,110,2,1,200,1,16,8,60
All-Bran,70,4,1,260,9,7,5,320
Apple Jacks,110,2,0,125,1,11,14,30
Corn Flakes,100,2,0,290,1,21,2,35
Corn Pops,110,1,0,90,1,13,12,20
Cracklin' Oat Bran,110,3,3,140,4,10,7,160
Crispix,110,2,0,220,1,21,3,30
Froot Loops,110,2,1,125,1,11,13,30
Frosted Flakes,110,1,0,200,1,14,11,25
Frosted Mini-Wheats,100,3,0,0,3,14,7,100
Fruitful Bran,120,3,0,240,5,14,12,190
Just Right Crunchy Nuggets,110,2,1,170,1,17,6,60
Mueslix Crispy Blend,160,3,2,150,3,17,13,160
Nut&Honey Crunch,120,2,1,190,0,15,9,40
Nutri-Grain Almond-Raisin,140,3,2,220,3,21,7,130
Nutri-grain Wheat,90,3,0,170,3,18,2,90
Product 19,100,3,0,320,1,20,3,45
Raisin Bran,120,3,1,210,5,14,12,240
Rice Krispies,110,2,0,290,0,22,3,35
Smacks,110,2,1,70,1,9,15,40
Special K,110,6,0,230,1,16,3,55
Cap'n'Crunch,120,1,2,220,0,12,12,35
Honey Graham Ohs,120,1,2,220,1,12,11,45
Life,100,4,2,150,2,12,6,95
Puffed Rice,50,1,0,0,0,13,0,15
Puffed Wheat,50,2,0,0,1,10,0,50
Quaker Oatmeal,100,5,2,0,2.7,1,1,110
"""


def load_cereals() -> "pd.DataFrame":
    """Shape (43, 8), indexed by brand. Sodium and potassium are in mg, other nutrients in g."""
    import pandas as pd

    return pd.read_csv(io.StringIO(_TABLE), index_col="brand").astype(float)
