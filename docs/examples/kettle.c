// One system alone, with no world and no Lua: how long does a 2 kW kettle take to boil a litre?
//   cc kettle.c $(pkg-config --cflags --libs emberbox) -o kettle && ./kettle
#include <emberbox/chemistry.h>

#include <stdio.h>

static const double WATTS = 2000, DT = 0.25, NEARLY_BOILING = 372.65; // K

static eb_status boil(eb_chemistry *chem)
{
    eb_substance water;
    eb_parcel kettle;
    const double place[3] = {0, 0, 0};
    EB_TRY(eb_chemistry_substance(chem, "water", &water));
    EB_TRY(eb_parcel_place(chem, water, 1, 0.05, place, &kettle));

    double seconds = 0;
    while (eb_parcel_temperature(chem, kettle) < NEARLY_BOILING) {
        EB_TRY(eb_parcel_add_heat(chem, kettle, WATTS * DT));
        EB_TRY(eb_chemistry_simulate(chem, DT, 0, 0));
        seconds += DT;
    }
    printf("The kettle boils after %.0f s\n", seconds);
    return EB_OK;
}

int main(void)
{
    eb_error error;
    eb_context *context;
    eb_context_def context_def = eb_context_default_def();
    if (eb_context_create(&context_def, &context, &error) != EB_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    eb_chemistry *chem;
    eb_chemistry_def def = eb_chemistry_default_def();
    def.air = false; // so no heat is lost
    eb_status status = eb_chemistry_create(context, &def, NULL, &chem);
    if (status == EB_OK) {
        status = boil(chem);
        eb_chemistry_destroy(chem);
    }
    if (status != EB_OK)
        fprintf(stderr, "%s\n", eb_context_error(context)->message);
    eb_context_destroy(context);
    return status != EB_OK;
}
