using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Tickbox.Tests
{
    /// <summary>
    /// Runs each public static method of a class called …Tests, or those whose names hold an argument.
    /// No test framework comes with both Mono and the .NET SDK.
    /// </summary>
    internal static class Runner
    {
        private static int Main(string[] filters)
        {
            // A player's system may write a half as 0,5.
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = culture;

            MethodInfo[] tests = typeof(Runner).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => filters.Length == 0 || filters.Any(filter => NameOf(test).Contains(filter)))
                .ToArray();
            int failures = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Length - failures} of {tests.Length} passed");
            return failures == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        private static bool Passes(MethodInfo test)
        {
            using (var rig = new Rig())
            {
                try
                {
                    test.Invoke(null, test.GetParameters().Length == 0 ? null : new object[] { rig });
                    Console.WriteLine($"ok     {NameOf(test)}");
                    return true;
                }
                catch (TargetInvocationException failure)
                {
                    Console.WriteLine($"FAILED {NameOf(test)}\n{failure.InnerException}");
                    return false;
                }
            }
        }
    }
}
