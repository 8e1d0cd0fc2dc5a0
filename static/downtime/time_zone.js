// Preselects the browser's time zone for a new schedule.
const timeZoneSelect = document.querySelector("#id_zone");
const browserTimeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if ([...timeZoneSelect.options].some((option) => option.value === browserTimeZone))
  timeZoneSelect.value = browserTimeZone;
