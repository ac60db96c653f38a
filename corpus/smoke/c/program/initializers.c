/* A designator moves the place of what follows it, and the rest is zero. The status tells. */
int main(void)
{
    int row[6] = {[2] = 5, 7};

    return !(row[0] == 0 && row[2] == 5 && row[3] == 7 && row[5] == 0);
}
